// A call is `{ target, self, args, mode }`, and its values are recipes, so that it can be mutated,
// printed and made afresh. A recipe's `kind` is one of:
//
//   value     a primitive
//   list      `items`
//   record    `fields`
//   array     `dtype`, `shape`, `values` (repeated to fill), `layout`, `memory` and `state`
//   alias     a `view` of an array made earlier in the call
//   path      a `name` in the run's folder
//   made      whatever `make` returns
//   trap      `inner`, behind user code that does `act` at its `after`th run; see traps.mjs

import { inspect } from 'node:util';
import * as nd from 'stridewise';

export const value = (primitive) => ({ kind: 'value', value: primitive });
export const list = (items) => ({ kind: 'list', items });
export const record = (fields) => ({ kind: 'record', fields });
export const made = (text, make) => ({ kind: 'made', text, make });

export function array(dtype, shape, values) {
  return { kind: 'array', dtype, shape, values, layout: 'C', memory: 'private', state: 'live' };
}

export const sizeOf = (shape) => shape.reduce((size, length) => size * length, 1);

export const MAX_ELEMENTS = 2000;

export function recipeOfArray(x) {
  if (x.size > MAX_ELEMENTS) return array(x.dtype, new Array(x.ndim).fill(3), [1]);
  const elements = [x.toArray()].flat(x.ndim).map((element) => Number(element.re ?? element));
  return array(x.dtype, [...x.shape], elements.length > 0 ? elements : [1]);
}

/** Lists of numbers as an array; any other recipe as it is. */
export function listsAsArray(recipe) {
  const plain = (part) => (part.kind === 'list' ? part.items.map(plain) : part.value);
  if (recipe.kind !== 'list' && recipe.kind !== 'value') return recipe;
  try {
    return recipeOfArray(nd.array(plain(recipe)));
  } catch {
    return recipe;
  }
}

function describe(recipe) {
  switch (recipe.kind) {
    case 'value':
      return inspect(recipe.value, { maxStringLength: 40 });
    case 'list':
      return `[${recipe.items.map(describe).join(', ')}]`;
    case 'record':
      return `{ ${Object.entries(recipe.fields).map(([key, field]) => `${key}: ${describe(field)}`)} }`;
    case 'array': {
      const { dtype, shape, values, layout, memory, state } = recipe;
      return `<${dtype}[${shape}] ${layout} ${memory} ${state}: ${values.slice(0, 9)}>`;
    }
    case 'alias':
      return `<${recipe.view} of array ${recipe.index}>`;
    case 'path':
      return `<path ${recipe.name}>`;
    case 'trap':
      return `<${recipe.how} that does ${recipe.act} at ${recipe.after}: ${describe(recipe.inner)}>`;
    default:
      return `<${recipe.text}>`;
  }
}

export function describeCall({ target, self, args, mode = 'eager', afterwards }) {
  const text = `${target.name}(${args.map(describe).join(', ')})`;
  return `${mode} ${text}${self ? ` on ${describe(self)}` : ''}${afterwards ? `, then ${afterwards}` : ''}`;
}
