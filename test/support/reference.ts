// Naive references, for arrays too large to record.

import { cStrides, type Dense, gather, positions, type Shape, sizeOf } from './dense';

/**
 * The array of `shape` whose element at each index is that of `x` at `source(index)`, or zero
 * where that is null. `source` may change and return the list that it is given.
 */
export function byIndex(x: Dense, shape: Shape, source: (index: number[]) => Shape | null): Dense {
  const strides = cStrides(x.shape);
  const from = new Int32Array(sizeOf(shape));
  const index = shape.map(() => 0);
  const scratch = [...index];
  for (let i = 0; i < from.length; i++) {
    for (let axis = 0; axis < index.length; axis++) scratch[axis] = index[axis];
    const at = source(scratch);
    if (at === null) from[i] = -1;
    else for (let axis = 0; axis < strides.length; axis++) from[i] += at[axis] * strides[axis];
    for (let axis = index.length - 1; axis >= 0 && ++index[axis] === shape[axis]; axis--) {
      index[axis] = 0;
    }
  }
  return gather(x, from, shape);
}

export function transposed(x: Dense, axes: Shape): Dense {
  const [shape, strides] = [x.shape, cStrides(x.shape)].map((list) => axes.map((a) => list[a]));
  return gather(x, positions(shape, strides), shape);
}
