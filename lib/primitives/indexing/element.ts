// Reading and writing one element. The shortcuts do it in JavaScript, since a native call would cost
// several times as much as the rest of the op.

import { type Shape, wrapIndex } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate } from '../../runtime/emit.js';
import { copyInto } from '../support/assign.js';
import { scalarView } from '../support/constants.js';
import { primitive } from '../support/define.js';
import { selectBasic } from './basic-index.js';
import { updatePrimitive } from './in-place.js';

/** An integer for each axis. Negative ones count from the end. */
type Coordinates = readonly number[];

const RANK_0: Shape = [];

/** The bytes from the start of the storage to the element. */
function offsetOf({ shape, strides, offset, dtype }: View, index: Coordinates): number {
  let skip = 0;
  for (let axis = 0; axis < index.length; axis++) {
    skip += wrapIndex(index[axis], shape[axis], axis) * strides[axis];
  }
  return offset + skip * dtype.itemSize;
}

/** A copy of the element at `index`, as an array of rank 0. */
export const GET_ELEMENT = primitive<{ index: Coordinates }>({
  name: 'getElement',
  result: (inputs) => ({ shape: RANK_0, dtype: inputs[0].dtype }),
  lower: (target, inputs, { index }) => copyInto(target, selectBasic(inputs[0], index)),
  shortcut(inputs, { index }, out) {
    if (out !== undefined) return undefined;
    const x = inputs[0];
    const offset = offsetOf(x, index);
    const element = allocate(RANK_0, x.dtype);
    // The bytes are copied, since a trip through a JavaScript number could change a NaN.
    element.storage.copyFrom(x.storage, offset);
    return element;
  },
});

/** The input with `value` at `index`. */
export const SET_ELEMENT = updatePrimitive<{ index: Coordinates; value: number | bigint }>({
  name: 'setElement',
  update: (target, _, { index, value }) =>
    copyInto(selectBasic(target, index), scalarView(value, target.dtype)),
  shortcut: (target, _, { index, value }) =>
    target.storage.write(offsetOf(target, index), target.dtype, value),
});

/** The first input with the second, of rank 0 and the same dtype, at `index`. */
export const COPY_ELEMENT = updatePrimitive<{ index: Coordinates }>({
  name: 'copyElement',
  update: (target, inputs, { index }) => copyInto(selectBasic(target, index), inputs[1]),
  shortcut(target, inputs, { index }) {
    const { storage, offset, dtype } = inputs[1];
    target.storage.copyFrom(storage, offset, offsetOf(target, index), dtype.itemSize);
  },
});
