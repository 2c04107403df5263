import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote, widenHalf } from '../../core/promotion.js';
import { broadcastPair, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyInto } from '../../primitives/support/assign.js';
import { castTo } from '../../primitives/support/copy.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, produce } from '../support/output.js';

/** The dtype of a product of two arrays. */
export type ProductOf<A, B> = Promote<DTypeOf<A>, DTypeOf<B>>;

/** A product of two arrays that takes `out`. */
export type ProductOp = <
  A extends ArrayLike,
  B extends ArrayLike,
  O extends DType = ProductOf<A, B>,
>(
  a: A,
  b: B,
  options?: OutOptions<O>,
) => NDArray<NoInfer<O>>;

const MATMUL = kernel('matmul');

/** @internal */
export function transposed(x: View): View {
  const swapLast = (list: Shape): Shape => [...list.slice(0, -2), ...list.slice(-2).reverse()];
  return x.restride(swapLast(x.shape), swapLast(x.strides));
}

/** @internal */
export function failMismatch(a: View, b: View, sizeA: number, sizeB: number): never {
  const shapes = `shapes ${showShape(a.shape)} and ${showShape(b.shape)}`;
  return fail('ERR_ND_SHAPE', `${shapes} do not line up: ${sizeA} is not ${sizeB}`);
}

/** @internal Writes a product of stacks of matrices to `target`, which is packed. */
export function multiplyInto(target: View, a: View, b: View): View {
  const { dtype, shape } = target;
  // The kernels widen half types as they read them only beside a vector.
  const hasVector = shape[shape.length - 2] === 1 || shape[shape.length - 1] === 1;
  const working = hasVector ? dtype : widenHalf(dtype);
  const written = working === dtype ? target : allocate(shape, working);
  emit(MATMUL, [written], [castTo(a, working), castTo(b, working)]);
  return written === target ? target : copyInto(target, written);
}

function batchOf(a: View, b: View): Shape {
  return a.rank === 2 && b.rank === 2
    ? []
    : broadcastPair(a.shape.slice(0, -2), b.shape.slice(0, -2));
}

/** @internal The product of stacks of matrices that are known to line up. */
export function multiplied(a: View, b: View, dtype: DTypeInfo = promote(a.dtype, b.dtype)): View {
  const shape = [...batchOf(a, b), a.shape[a.rank - 2], b.shape[b.rank - 1]];
  return multiplyInto(allocate(shape, dtype), a, b);
}

/** @internal */
export function matmulOf<D extends DType>(left: View, right: View, out?: unknown): NDArray<D> {
  if (left.rank === 0 || right.rank === 0) {
    const shapes = `${showShape(left.shape)} and ${showShape(right.shape)}`;
    fail('ERR_ND_SHAPE', `needs at least 1 axis in each array, got shapes ${shapes}`);
  }
  const a = left.rank === 1 ? left.restride([1, left.size], [0, left.strides[0]]) : left;
  const b = right.rank === 1 ? right.restride([right.size, 1], [right.strides[0], 0]) : right;
  const [depthA, depthB] = [a.shape[a.rank - 1], b.shape[b.rank - 2]];
  if (depthA !== depthB) failMismatch(left, right, depthA, depthB);
  const [batch, rows, columns] = [batchOf(a, b), a.shape[a.rank - 2], b.shape[b.rank - 1]];
  const shape = batch.slice();
  if (a === left) shape.push(rows);
  if (b === right) shape.push(columns);
  return produce(out, shape, promote(a.dtype, b.dtype), 'dense', (target) => {
    const isWhole = a === left && b === right;
    multiplyInto(isWhole ? target : (target.reshape([...batch, rows, columns]) as View), a, b);
  });
}

/**
 * The matrix product over the last two axes, broadcast over the others. A 1-d array is a row on the
 * left and a column on the right. Integers wrap; for bools it is the `or` of `and`s.
 * @example nd.matmul([[1, 2], [3, 4]], [[5, 6], [7, 8]]) // => [[19, 22], [43, 50]]
 * nd.matmul([[1, 2], [3, 4]], [1, 1]) // => [3, 7]
 */
export const matmul: ProductOp = op('matmul', (a, b, options) => {
  const { out } = readOptions(options, ['out']);
  return matmulOf(toView(a), toView(b), out);
});
