import type { View } from '../../core/view.js';
import { copyInto } from '../support/assign.js';
import { type Definition, primitive } from '../support/define.js';
import type { Apply } from '../support/primitive.js';

export interface UpdateDefinition<A> extends Pick<Definition<A>, 'name' | 'shortcut'> {
  /** Changes `target`, which holds the elements of the first input. */
  update(target: View, inputs: readonly View[], attributes: A): void;
}

/**
 * Defines a primitive whose result is its first input with some elements changed. It works in place
 * when `out` is that input. Any other `out` is written last, so an error leaves it as it was.
 */
export function updatePrimitive<A>({ update, ...definition }: UpdateDefinition<A>): Apply<A> {
  return primitive<A>({
    ...definition,
    writesTo: (out, _type, _attributes, inputs) => out === inputs[0],
    result: (inputs) => ({ shape: inputs[0].shape, dtype: inputs[0].dtype }),
    lower(target, inputs, attributes) {
      if (target !== inputs[0]) copyInto(target, inputs[0]);
      update(target, inputs, attributes);
    },
  });
}
