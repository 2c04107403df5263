import type { View } from '../../core/view.js';
import { copyInto } from '../support/assign.js';
import { primitive } from '../support/define.js';
import type { Apply } from '../support/primitive.js';

export interface UpdateDefinition<A> {
  readonly name: string;
  /** Changes `target`, which holds the elements of the first input. */
  update(target: View, inputs: readonly View[], attributes: A): void;
  /** A quicker way to work in place, for when no transform is on. */
  shortcut?(target: View, inputs: readonly View[], attributes: A): void;
}

/**
 * Defines a primitive whose result is its first input with some elements changed. It works in place
 * when `out` is that input. Any other `out` is written last, so an error leaves it as it was.
 */
export function updatePrimitive<A>(definition: UpdateDefinition<A>): Apply<A> {
  const { name, update, shortcut = update } = definition;
  return primitive<A>({
    name,
    writesTo: (out, _type, _attributes, inputs) => out === inputs[0],
    result: (inputs) => ({ shape: inputs[0].shape, dtype: inputs[0].dtype }),
    lower(target, inputs, attributes) {
      if (target !== inputs[0]) copyInto(target, inputs[0]);
      update(target, inputs, attributes);
    },
    // An array that is its own `out` needs no check of its shape or dtype.
    shortcut(inputs, attributes, out) {
      if (out !== inputs[0]) return undefined;
      shortcut(out, inputs, attributes);
      return out;
    },
  });
}
