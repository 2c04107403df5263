import { realOf } from '../../core/promotion.js';
import { sizeOf } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { dotsAlongLast } from '../products/matmul.js';
import { densify } from '../support/copy.js';
import { NO_OUT, primitive } from '../support/define.js';
import { reshaped } from '../support/views.js';

const KERNEL = kernel('rootOfSquares');

/** Each lane as a vector of reals along one last axis, in which a complex element counts as two. */
function asRealVectors(x: View, axes: readonly number[]): View {
  if (axes.length === 1 && x.dtype.kind !== 'complex') return x.withAxesLast(axes);
  if (axes.length === x.rank && x.dtype.kind !== 'complex' && x.isDense()) {
    return x.restride([x.size], [1]);
  }
  // In the order that they have in memory, the axes are likeliest to merge without a copy.
  const byStride = axes.toSorted((a, b) => Math.abs(x.strides[b]) - Math.abs(x.strides[a]));
  const moved = x.withAxesLast(byStride);
  const batch = moved.shape.slice(0, x.rank - axes.length);
  const length = sizeOf(moved.shape.slice(batch.length));
  if (x.dtype.kind !== 'complex') return reshaped(moved, [...batch, length]);
  const { storage, size, offset } = densify(moved);
  const parts = new View(storage, realOf(x.dtype), [2 * size], [1], offset, false);
  return reshaped(parts, [...batch, 2 * length]);
}

/**
 * The root of the sum of the squared magnitudes along `axes`, which the result lacks. It overflows
 * or underflows only if the root itself does.
 */
export const EUCLIDEAN_NORM = primitive<{ axes: readonly number[] }>({
  name: 'euclideanNorm',
  writesTo: NO_OUT,
  result: ([x], { axes }) => ({
    shape: x.otherAxes(axes).map((axis) => x.shape[axis]),
    dtype: realOf(x.dtype),
  }),
  lower(target, [x], { axes }) {
    const vectors = asRealVectors(x, axes);
    // The kernel reads a vector again, to scale it, only if the sum of its squares is out of range.
    emit(KERNEL, [target], [dotsAlongLast(vectors, vectors), vectors]);
  },
});
