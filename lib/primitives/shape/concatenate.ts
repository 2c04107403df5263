import type { DTypeInfo } from '../../core/dtype.js';
import { withEntry } from '../../core/shape.js';
import { copyInto } from '../support/assign.js';
import { type OutRule, primitive } from '../support/define.js';

/** The inputs are copied one by one, so one copy must not overwrite what a later one reads. */
export const OUT_APART_FROM_INPUTS: OutRule<unknown> = (out, { dtype }, _, inputs) =>
  out.dtype === dtype && !inputs.some(({ storage }) => storage.mayOverlap(out.storage));

/** The inputs' shapes differ only on `axis`. They are cast to `dtype`. */
export const CONCATENATE = primitive<{ axis: number; dtype: DTypeInfo }>({
  name: 'concatenate',
  writesTo: OUT_APART_FROM_INPUTS,
  result(inputs, { axis, dtype }) {
    const length = inputs.reduce((sum, { shape }) => sum + shape[axis], 0);
    return { shape: withEntry(inputs[0].shape, axis, length), dtype };
  },
  lower(target, inputs, { axis }) {
    let start = 0;
    for (const input of inputs) {
      if (input.size > 0) copyInto(target.slice(axis, start, input.shape[axis]), input);
      start += input.shape[axis];
    }
  },
});
