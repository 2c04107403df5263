import type { DTypeInfo } from '../../core/dtype.js';
import { withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyInto } from '../support/assign.js';
import { OUT_APART_FROM_INPUTS, primitive } from '../support/define.js';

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

/** The elements of each input in C order, one input after another. They are cast to `dtype`. */
export const CONCATENATE_FLAT = primitive<{ dtype: DTypeInfo }>({
  name: 'concatenateFlat',
  writesTo: OUT_APART_FROM_INPUTS,
  result: (inputs, { dtype }) => ({
    shape: [inputs.reduce((sum, { size }) => sum + size, 0)],
    dtype,
  }),
  lower(target, inputs) {
    let start = 0;
    for (const input of inputs) {
      if (input.size === 0) continue;
      // One axis can be split into any shape, whatever its stride.
      copyInto(target.slice(0, start, input.size).reshape(input.shape) as View, input);
      start += input.size;
    }
  },
});

/** The inputs, which have one shape, side by side along a new axis. They are cast to `dtype`. */
export const STACK = primitive<{ axis: number; dtype: DTypeInfo }>({
  name: 'stack',
  writesTo: OUT_APART_FROM_INPUTS,
  result: (inputs, { axis, dtype }) => ({
    shape: inputs[0].shape.toSpliced(axis, 0, inputs.length),
    dtype,
  }),
  lower(target, inputs, { axis }) {
    const strides = target.strides.toSpliced(axis, 1);
    inputs.forEach((input, index) => {
      copyInto(target.restride(input.shape, strides, index * target.strides[axis]), input);
    });
  },
});
