import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { batchOf, dotsAlongLast, multiplied } from '../../primitives/products/matmul.js';
import { withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { requestedDType } from '../support/operands.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { multipliedAs } from './contract.js';

/** The dtype of a product of two arrays. */
export type ProductOf<A, B> = Promote<DTypeOf<A>, DTypeOf<B>>;

export interface ProductOptions<O extends DType = DType> extends OutOptions<O> {
  /**
   * The dtype to sum in, and of the result. With `'int32'`, a product of int8 does not wrap. The half
   * types are summed in float32, and rounded once.
   * @default From the inputs, by NumPy's rules
   */
  dtype?: O;
}

/** @internal */
export const PRODUCT_OPTIONS = ['out', 'dtype'] as const;

/** A product of two arrays that takes `dtype` and `out`. */
export type ProductOp = <
  A extends ArrayLike,
  B extends ArrayLike,
  O extends DType = ProductOf<A, B>,
>(
  a: A,
  b: B,
  options?: ProductOptions<O>,
) => NDArray<NoInfer<O>>;

/** @internal */
export function failMismatch(a: View, b: View, sizeA: number, sizeB: number): never {
  const shapes = `shapes ${showShape(a.shape)} and ${showShape(b.shape)}`;
  return fail('ERR_ND_SHAPE', `${shapes} do not line up: ${sizeA} is not ${sizeB}`);
}

/** @internal */
export function productDType(a: View, b: View, requested: unknown): DTypeInfo {
  return requested === undefined ? promote(a.dtype, b.dtype) : requestedDType(requested, [a, b]);
}

/** @internal */
export function requireFactors(left: View, right: View): void {
  if (left.rank === 0 || right.rank === 0) {
    const shapes = `${showShape(left.shape)} and ${showShape(right.shape)}`;
    fail('ERR_ND_SHAPE', `needs at least 1 axis in each array, got shapes ${shapes}`);
  }
  const depthA = left.shape[left.rank - 1];
  const depthB = right.shape[Math.max(right.rank - 2, 0)];
  if (depthA !== depthB) failMismatch(left, right, depthA, depthB);
}

/** @internal */
export function matmulOf<D extends DType>(
  left: View,
  right: View,
  { dtype: requested, out }: Partial<ProductOptions>,
): NDArray<D> {
  requireFactors(left, right);
  const dtype = productDType(left, right, requested);
  // Two vectors need no views, but a complex dot product would conjugate the first.
  if (left.rank === 1 && right.rank === 1 && dtype.kind !== 'complex') {
    return resultOf(out, dotsAlongLast(left, right, dtype, toOut(out)));
  }
  const a = left.rank === 1 ? withNewAxes(left, [0]) : left;
  const b = right.rank === 1 ? withNewAxes(right, [1]) : right;
  if (a === left && b === right) return resultOf(out, multiplied(a, b, dtype, toOut(out)));
  // The result lacks the axis that a vector was given.
  const shape = batchOf(a, b).slice();
  if (a === left) shape.push(a.shape[a.rank - 2]);
  if (b === right) shape.push(b.shape[b.rank - 1]);
  return resultOf(out, multipliedAs(shape, a, b, dtype, toOut(out)));
}

/**
 * The matrix product over the last two axes, broadcast over the others. A 1-d array is a row on the
 * left and a column on the right. Integers wrap; for bools it is the `or` of `and`s.
 * @example nd.matmul([[1, 2], [3, 4]], [[5, 6], [7, 8]]) // => [[19, 22], [43, 50]]
 * nd.matmul([[1, 2], [3, 4]], [1, 1]) // => [3, 7]
 * nd.matmul(new Int8Array([100, 100]), new Int8Array([100, 27]), { dtype: 'int32' }) // => 12700
 */
export const matmul: ProductOp = op('matmul', (a, b, options) => {
  const given = readOptions(options, PRODUCT_OPTIONS);
  return matmulOf(toView(a), toView(b), given);
});
