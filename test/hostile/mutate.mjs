// Changes a valid call a little, so that most of it still passes the op's checks.

import * as pool from './hostile-values.mjs';
import { array, list, listsAsArray, MAX_ELEMENTS, record, sizeOf, value } from './recipes.mjs';
import { LAYOUTS, VIEWS } from './scene.mjs';
import { ACTS, WRAPPERS } from './traps.mjs';

const MODES = [...new Array(12).fill('eager'), 'scope', 'compile', 'compileArguments', 'offload'];
const MEMORIES = ['private', 'fixed', 'resizable', 'shared', 'bare', 'bare', 'buffer'];

const HARMS = Object.keys(ACTS).filter((act) => act !== 'makeArray');

const keyOf = (dice, table) => dice.pick(Object.keys(table));

function smallShape(dice) {
  return Array.from({ length: dice.below(4) }, () => dice.pick([1, 2, 2, 3]));
}

function alias(dice) {
  return { kind: 'alias', index: dice.below(3), view: keyOf(dice, VIEWS) };
}

function trap(dice, inner) {
  const after = dice.pick([0, 0, 0, 1, 2, 3, 6]);
  const how = dice.oneIn(2) ? dice.pick(['getter', 'proxy']) : keyOf(dice, WRAPPERS);
  // An op spares the arrays made by the getters of lists and options, and by no other user code.
  const act =
    how === 'getter' && !inner.fields?.re && dice.oneIn(5) ? 'makeArray' : dice.pick(HARMS);
  return { kind: 'trap', how, act, after, inner };
}

function callback(dice, inner) {
  return { kind: 'trap', how: 'callback', act: dice.pick(HARMS), after: 0, inner };
}

function plausible(dice, { words }) {
  const number = () => value(dice.pick(pool.SMALL_NUMBERS));
  return dice.pick([
    number,
    number,
    () => value(dice.oneIn(2)),
    () => value(dice.pick(words.length > 0 ? words : pool.DTYPES)),
    () => list(Array.from({ length: 1 + dice.below(3) }, number)),
    () => pool.smallArray(dice, smallShape(dice)),
    () => alias(dice),
  ])();
}

function hostile(dice) {
  return dice.pick([
    () => value(dice.pick(pool.EDGE_NUMBERS)),
    () => value(dice.pick(pool.PRIMITIVES)),
    () => dice.pick(pool.ODDITIES),
  ])();
}

function changeArray(dice, x) {
  const number = dice.pick(dice.oneIn(2) ? pool.EDGE_NUMBERS : pool.SMALL_NUMBERS);
  const change = dice.pick([
    () => ({ dtype: dice.pick(pool.DTYPES) }),
    () => ({ layout: keyOf(dice, LAYOUTS) }),
    () => ({ memory: dice.pick(MEMORIES) }),
    () => ({ values: x.values.with(dice.below(x.values.length), number) }),
    () => ({ values: [number] }),
    () => ({ shape: dice.oneIn(2) ? smallShape(dice) : dice.pick(pool.ODD_SHAPES) }),
    () => ({ shape: [dice.pick([0, 1, 3]), ...x.shape.slice(-3)] }),
    () => ({ state: dice.pick(['disposed', 'detached', 'shrunk']), memory: dice.pick(MEMORIES) }),
  ]);
  return { ...x, ...change() };
}

function changeOne(dice, recipe, hints) {
  if (recipe.text === 'Function' && dice.oneIn(2)) {
    const returned = (dice.oneIn(2) ? hostile : plausible)(dice, hints);
    return callback(dice, returned);
  }
  if (recipe.kind === 'list' && dice.oneIn(2)) recipe = listsAsArray(recipe);
  if (recipe.kind === 'array' && !dice.oneIn(5)) return changeArray(dice, recipe);
  if (recipe.kind === 'list' || recipe.kind === 'record') {
    if (dice.oneIn(2)) return trap(dice, recipe);
  } else if (typeof recipe.value === 'number' && !dice.oneIn(3)) {
    return value(dice.pick(dice.oneIn(2) ? pool.EDGE_NUMBERS : pool.SMALL_NUMBERS));
  }
  return dice.pick([hostile, hostile, plausible, plausible, () => trap(dice, recipe)])(dice, hints);
}

/** Changes the recipe, or one somewhere inside it. */
function changeWithin(dice, recipe, hints) {
  if (recipe.kind === 'trap') return { ...recipe, inner: changeWithin(dice, recipe.inner, hints) };
  if (recipe.kind === 'list' && recipe.items.length > 0 && dice.oneIn(3)) {
    const { items } = recipe;
    const at = dice.below(items.length);
    if (dice.oneIn(4))
      return list(items.toSpliced(at, 1, ...dice.pick([[], [items[at], items[0]]])));
    return list(items.with(at, changeWithin(dice, items[at], hints)));
  }
  const key = recipe.kind === 'record' && !dice.oneIn(4) ? keyOf(dice, recipe.fields) : undefined;
  if (key === undefined) return changeOne(dice, recipe, hints);
  return record({ ...recipe.fields, [key]: changeWithin(dice, recipe.fields[key], hints) });
}

function optionValue(dice, key, call, hints) {
  if (dice.oneIn(6)) return hostile(dice);
  if (key === 'dtype') return value(dice.pick(pool.DTYPES));
  if (key === 'signal') return pool.SIGNAL;
  if (key === 'onProgress') return callback(dice, value(0));
  if (key === 'axis' && !dice.oneIn(3)) return value(dice.pick([0, -1, 1, null]));
  if (key !== 'out' || call.result === undefined) return plausible(dice, hints);
  if (dice.oneIn(2) || call.result.shape.length > 8) return alias(dice);
  return { ...array(call.result.dtype, call.result.shape, [9]), layout: keyOf(dice, LAYOUTS) };
}

/** Applies `change` to each array, so that they still suit each other. */
function mapArrays(call, change) {
  const map = (recipe) => {
    if (recipe.kind === 'array') return change(recipe);
    if (recipe.kind === 'list') return list(recipe.items.map(map));
    if (recipe.kind !== 'record') return recipe;
    return record(Object.fromEntries(Object.entries(recipe.fields).map(([k, v]) => [k, map(v)])));
  };
  return { ...call, self: call.self && map(call.self), args: call.args.map(map) };
}

function changeArgument(dice, call, hints) {
  const { self, args } = call;
  const at = dice.below(args.length + (self ? 1 : 0));
  if (at < args.length)
    return { ...call, args: args.with(at, changeWithin(dice, args[at], hints)) };
  // Only a method of a class can be given another receiver.
  const isMethod = typeof call.target.owner === 'object';
  return isMethod ? { ...call, self: changeWithin(dice, self, hints) } : call;
}

function addOption(dice, call, hints) {
  if (hints.options.length === 0) return changeArgument(dice, call, hints);
  const key = dice.pick(hints.options);
  const args = [...call.args];
  while (args.length < hints.optionsAt) args.push(value(undefined));
  const given = args[hints.optionsAt]?.fields;
  const options = record({ ...given, [key]: optionValue(dice, key, call, hints) });
  args[hints.optionsAt] = dice.oneIn(6) ? trap(dice, options) : options;
  return { ...call, args };
}

function changeCount(dice, call, hints) {
  if (dice.oneIn(3)) return { ...call, args: call.args.slice(0, -1) };
  return { ...call, args: [...call.args, (dice.oneIn(3) ? hostile : plausible)(dice, hints)] };
}

function changeAllDTypes(dice, call) {
  const dtype = dice.pick(pool.DTYPES);
  return mapArrays(call, (x) => ({ ...x, dtype }));
}

function changeAllLengths(dice, call) {
  const [from, to] = [1 + dice.below(4), dice.pick(pool.LENGTHS)];
  return mapArrays(call, (x) => {
    const shape = x.shape.map((length) => (length === from ? to : length));
    // Even an empty array cannot be made if its other sizes multiply to 2^53.
    const canExist = sizeOf(shape.filter(Boolean)) < 2 ** 48;
    return sizeOf(shape) <= MAX_ELEMENTS && canExist ? { ...x, shape } : x;
  });
}

function useArrays(dice, call) {
  const convert = (arg) => (arg.kind === 'list' && !dice.oneIn(4) ? listsAsArray(arg) : arg);
  return { ...call, args: call.args.map(convert) };
}

const MUTATIONS = [
  ...new Array(7).fill(changeArgument),
  ...new Array(3).fill(addOption),
  changeCount,
  changeAllDTypes,
  changeAllLengths,
  useArrays,
];

/** `hints` holds the options and words that the target's own errors have named. */
export function mutate(dice, seed, hints) {
  let call = seed;
  for (let count = dice.pick([1, 1, 1, 2, 2, 3]); count > 0; count--) {
    call = dice.pick(MUTATIONS)(dice, call, hints);
  }
  if (hints.pathAt >= 0) {
    // Whatever the mutations put there is dropped.
    const path = dice.oneIn(6) ? dice.pick(pool.PATHS) : seed.args[hints.pathAt];
    call = { ...call, args: Object.assign([...call.args], { [hints.pathAt]: path }) };
  }
  const afterwards = dice.oneIn(4)
    ? dice.pick(['dispose', 'detach', 'shrink', 'abort'])
    : undefined;
  return { ...call, mode: dice.pick(MODES), afterwards };
}
