import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { copyInto } from '../../primitives/support/assign.js';
import { op } from '../../runtime/op.js';
import { readOptions, toShape } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, targetFor } from '../support/output.js';

/** Each axis of the target is split in two, and the source is broadcast along the outer half. */
function tileInto(target: View, source: View): void {
  const lead = target.rank - source.rank;
  const shape: number[] = [];
  const targetStrides: number[] = [];
  const sourceStrides: number[] = [];
  for (let axis = 0; axis < target.rank; axis++) {
    const size = axis < lead ? 1 : source.shape[axis - lead];
    const stride = target.strides[axis];
    shape.push(target.shape[axis] / size, size);
    targetStrides.push(stride * size, stride);
    sourceStrides.push(0, axis < lead ? 0 : source.strides[axis - lead]);
  }
  copyInto(target.restride(shape, targetStrides), source.restride(shape, sourceStrides));
}

/**
 * Repeats the whole of `x`, `reps` times along each axis. The shorter of its shape and `reps` is
 * padded with ones in front.
 * @example nd.tile([1, 2], [2, 2]) // => [[1, 2, 1, 2], [1, 2, 1, 2]]
 */
export const tile = op(
  'tile',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    reps: Integers,
    options?: OutOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { out } = readOptions(options, ['out']);
    const source = toView(x);
    const counts = toShape(reps, 'reps');
    const shape: number[] = [];
    for (let back = Math.max(counts.length, source.rank); back > 0; back--) {
      shape.push((counts.at(-back) ?? 1) * (source.shape.at(-back) ?? 1));
    }
    const target = targetFor(out, shape, source.dtype);
    if (target.size > 0) tileInto(target, source);
    return resultOf(out, target);
  },
);
