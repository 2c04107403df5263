import type { DType } from '../../types/dtype.js';
import type { DTypeOf, RealOf } from '../../types/promotion.js';
import { fail, show, showShape } from '../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import { quotientOf, realOf } from '../core/promotion.js';
import { range } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { multiply } from '../ops/elementwise/arithmetic.js';
import { abs } from '../ops/elementwise/basic.js';
import { logicalAnd } from '../ops/elementwise/bitwise.js';
import { equal, greater, less } from '../ops/elementwise/comparison.js';
import { divide } from '../ops/elementwise/division.js';
import { power } from '../ops/elementwise/power.js';
import { where } from '../ops/elementwise/where.js';
import type { MeanOf } from '../ops/reductions/accumulator.js';
import { max, min } from '../ops/reductions/extrema.js';
import { sum } from '../ops/reductions/sum-prod.js';
import { countNonzero } from '../ops/reductions/truth.js';
import { readOptions, toAxes, toBoolean, toNumber } from '../ops/support/arguments.js';
import { toMatrices, toView } from '../ops/support/convert.js';
import type { AxesOptions } from '../ops/support/reduction.js';
import { sidesOf } from '../primitives/linalg/matrices.js';
import { EUCLIDEAN_NORM } from '../primitives/linalg/norm.js';
import { INV } from '../primitives/linalg/solve.js';
import { castTo } from '../primitives/support/copy.js';
import { reshaped, withAxesLast, withNewAxes } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { factorDType, type RealFactorOf, requireSquare, toFactorable } from './operands.js';
import { svdvals } from './svd.js';

/** 'fro', 'nuc', ±1, ±2 or ±Infinity. */
export type MatrixOrder = number | 'fro' | 'nuc';

export interface VectorNormOptions extends AxesOptions {
  /**
   * The power. 0 counts the non-zero elements, and ±Infinity give the largest and smallest
   * magnitude.
   * @default 2
   */
  ord?: number;
}

export interface MatrixNormOptions {
  /** Whether the matrices' axes stay, with size 1. @default false */
  keepdims?: boolean;
  /**
   * Which norm: `'fro'` is Frobenius's, and `'nuc'` the sum of the singular values. The largest or
   * smallest sum of a column is ±1, sum of a row ±Infinity, and singular value ±2.
   * @default 'fro'
   */
  ord?: MatrixOrder;
}

export interface NormOptions extends AxesOptions {
  /**
   * Which norm, as for `vectorNorm` over one axis, and for `matrixNorm` over two.
   * @default Euclidean: `2` for vectors, and `'fro'` for matrices
   */
  ord?: MatrixOrder;
}

export interface CondOptions {
  /** The norm to measure in, as `ord` of `matrixNorm`. @default 2 */
  p?: MatrixOrder;
}

type NormOf<X> = RealOf<MeanOf<DTypeOf<X>>>;

const MATRIX_ORDERS: readonly unknown[] = ['fro', 'nuc', 1, -1, 2, -2, Infinity, -Infinity];

/** The largest along axes for a positive order, and otherwise the smallest. */
function extreme(magnitudes: NDArray, axis: number | readonly number[], order: number): NDArray {
  return order > 0 ? max(magnitudes, { axis, initial: 0 }) : min(magnitudes, axis);
}

function vectorNorms(x: View, axis: readonly number[], order: number): NDArray {
  if (order === 2) return wrap(EUCLIDEAN_NORM([x], { axes: axis }));
  if (order === 0) return countNonzero(wrap(x), axis);
  const magnitudes = abs(wrap(x));
  if (order === 1) return sum(magnitudes, axis);
  if (!Number.isFinite(order)) return extreme(magnitudes, axis, order);
  // Dividing by the term that dominates keeps the powers in range.
  const dominant =
    order > 0 ? extreme(magnitudes, axis, 1) : min(magnitudes, { axis, initial: Infinity });
  const scale = where(logicalAnd(greater(dominant, 0), less(dominant, Infinity)), dominant, 1);
  const ratios = divide(magnitudes, wrap(withNewAxes(viewOf(scale), axis)));
  // The powers' slopes at 0 may be infinite. Choosing a constant there makes the gradient 0.
  const terms = where(equal(ratios, 0), 0, ratios);
  return multiply(power(sum(power(terms, order), axis), 1 / order), scale);
}

function matrixNorms(x: View, axes: readonly number[], order: MatrixOrder): NDArray {
  if (order === 'fro') return wrap(EUCLIDEAN_NORM([x], { axes }));
  const matrices = wrap(withAxesLast(x, axes));
  if (order === 'nuc') return sum(svdvals(matrices), -1);
  if (Math.abs(order) === 2) return extreme(svdvals(matrices), -1, order);
  return extreme(sum(abs(matrices), Math.abs(order) === 1 ? -2 : -1), -1, order);
}

function toVectorOrder(ord: unknown = 2): number {
  const order = toNumber(ord, 'ord');
  return Number.isNaN(order) ? fail('ERR_ND_VALUE', 'ord must not be NaN') : order;
}

function toMatrixOrder(ord: unknown, what: string): MatrixOrder {
  if (MATRIX_ORDERS.includes(ord)) return ord as MatrixOrder;
  const choices = "'fro', 'nuc', ±1, ±2 or ±Infinity";
  return fail('ERR_ND_ARGUMENT', `${what} of a matrix must be ${choices}, got ${show(ord)}`);
}

function axesOf(x: View, axis: unknown): number[] {
  return axis === undefined || axis === null ? range(x.rank) : toAxes(axis, x.rank);
}

function measure<Order, D extends DType>(
  norms: (x: View, axes: readonly number[], order: Order) => NDArray,
  x: View,
  axes: readonly number[],
  order: Order,
  keepdims: unknown,
): NDArray<D> {
  const shape = toBoolean(keepdims, 'keepdims', false)
    ? x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size))
    : x.otherAxes(axes).map((axis) => x.shape[axis]);
  const result = viewOf(norms(castTo(x, factorDType(x.dtype)), axes, order));
  return wrap(reshaped(castTo(result, realOf(quotientOf(x.dtype))), shape));
}

/**
 * The norms of vectors along any axes, or of all the elements. It overflows or underflows only if
 * the norm itself does.
 * @example nd.linalg.vectorNorm([[3, 4], [0, 2]], { axis: 1 }) // => [5, 2]
 */
export const vectorNorm = op(
  'linalg.vectorNorm',
  <X extends ArrayLike>(x: X, options?: VectorNormOptions): NDArray<NormOf<X>> => {
    const { axis, keepdims, ord } = readOptions(options, ['axis', 'keepdims', 'ord']);
    const view = toView(x);
    return measure(vectorNorms, view, axesOf(view, axis), toVectorOrder(ord), keepdims);
  },
);

/**
 * The norm of each matrix in the last two axes; Frobenius's by default.
 * @example nd.linalg.matrixNorm([[1, -2], [3, 4]], { ord: 1 }) // => 6
 */
export const matrixNorm = op(
  'linalg.matrixNorm',
  <X extends ArrayLike>(x: X, options?: MatrixNormOptions): NDArray<NormOf<X>> => {
    const { keepdims, ord = 'fro' } = readOptions(options, ['keepdims', 'ord']);
    const view = toMatrices(x);
    const axes = [view.rank - 2, view.rank - 1];
    return measure(matrixNorms, view, axes, toMatrixOrder(ord, 'ord'), keepdims);
  },
);

/**
 * `vectorNorm` over one axis, or `matrixNorm` over two. With no options, the Euclidean norm of all
 * the elements.
 * @example nd.linalg.norm([3, 4]) // => 5
 */
export const norm = op(
  'linalg.norm',
  <X extends ArrayLike>(x: X, options?: NormOptions): NDArray<NormOf<X>> => {
    const { axis, keepdims, ord } = readOptions(options, ['axis', 'keepdims', 'ord']);
    const view = toView(x);
    const axes = axesOf(view, axis);
    if (axes.length === 1 || (ord === undefined && (axis === undefined || axis === null))) {
      return measure(vectorNorms, view, axes, toVectorOrder(ord), keepdims);
    }
    if (axes.length !== 2) {
      fail('ERR_ND_AXIS', `takes 1 or 2 axes, got ${axes.length}; vectorNorm takes any number`);
    }
    return measure(matrixNorms, view, axes, toMatrixOrder(ord ?? 'fro', 'ord'), keepdims);
  },
);

/**
 * The condition number in the matrix norm `p`, 2 by default; Infinity for a singular matrix.
 * @example nd.linalg.cond([[4, 0], [0, 1]]) // => 4
 */
export const cond = op(
  'linalg.cond',
  <X extends ArrayLike>(x: X, options?: CondOptions): NDArray<RealFactorOf<X>> => {
    const { p = 2 } = readOptions(options, ['p']);
    const order = toMatrixOrder(p, 'p');
    const a = toFactorable(x);
    if (sidesOf(a).includes(0)) {
      fail('ERR_ND_SHAPE', `is not defined for empty matrices, got shape ${showShape(a.shape)}`);
    }
    const unlessZero = (test: NDArray, result: NDArray): NDArray<RealFactorOf<X>> =>
      wrap(viewOf(where(equal(test, 0), Infinity, result)));
    if (order === 2 || order === -2) {
      const values = svdvals(wrap(a));
      const [largest, smallest] = [max(values, -1), min(values, -1)];
      return unlessZero(largest, order > 0 ? divide(largest, smallest) : divide(smallest, largest));
    }
    const axes = [a.rank - 2, a.rank - 1];
    const inverse = INV([requireSquare(a)], { zerosIfSingular: true });
    const ofInverse = matrixNorms(inverse, axes, order);
    return unlessZero(ofInverse, multiply(matrixNorms(a, axes, order), ofInverse));
  },
);
