// Products that sum over axes of the caller's choosing.

import type { DType } from '../../../types/dtype.js';
import { fail, show } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { checkRank, range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { readingUserValues, wrap } from '../../memory/scope.js';
import { MULTIPLY } from '../../primitives/elementwise/common.js';
import { dotsAlongLast } from '../../primitives/products/matmul.js';
import { permuted, reshaped, withAxesLast, withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxes, toAxis, toCount } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { contracted } from './contract.js';
import {
  failMismatch,
  matmulOf,
  PRODUCT_OPTIONS,
  type ProductOf,
  type ProductOp,
  type ProductOptions,
  productDType,
} from './matmul.js';

export interface TensordotOptions<D extends DType = DType> {
  /** The dtype to sum in, and of the result. @default From the inputs, by NumPy's rules */
  dtype?: D;
  /**
   * The axes to sum over: a count of axes at the end of `a` and the start of `b`, or the axes of
   * `a` and those of `b`.
   * @default 2
   */
  axes?: number | readonly [Integers, Integers];
}

export interface VecdotOptions<O extends DType = DType> extends ProductOptions<O> {
  /** The axis of each array that holds the vectors. @default -1 */
  axis?: number;
}

function sumOver<D extends DType>(
  a: View,
  b: View,
  axesA: readonly number[],
  axesB: readonly number[],
  { dtype: requested, out }: Partial<ProductOptions>,
): NDArray<D> {
  axesA.forEach((axis, index) => {
    const [sizeA, sizeB] = [a.shape[axis], b.shape[axesB[index]]];
    if (sizeA !== sizeB) failMismatch(a, b, sizeA, sizeB);
  });
  const dtype = productDType(a, b, requested);
  if (axesA.length === 0) {
    checkRank(a.rank + b.rank);
    const newAxes = range(b.rank).map((axis) => a.rank + axis);
    return resultOf(out, MULTIPLY([withNewAxes(a, newAxes), b], { dtype }, toOut(out)));
  }
  const contraction = {
    a: withAxesLast(a, axesA),
    b: permuted(b, [...axesB, ...b.otherAxes(axesB)]),
    batchRank: 0,
    summedRank: axesA.length,
  };
  return resultOf(out, contracted(contraction, dtype, toOut(out)));
}

/** Over the last axis of `a` and the axis of `b` that is `back` from its end. */
function sumOverEnds<D extends DType>(
  a: View,
  b: View,
  back: number,
  options: Partial<ProductOptions>,
): NDArray<D> {
  if (a.rank === 0 || b.rank === 0) return sumOver(a, b, [], [], options);
  return sumOver(a, b, [a.rank - 1], [Math.max(b.rank - back, 0)], options);
}

/**
 * Sums products over the last axis of `a` and the one before last of `b`: `matmul` for vectors and
 * matrices, but pairing every matrix of one stack with every matrix of the other.
 * @example nd.dot([1, 2, 3], [4, 5, 6]) // => 32
 */
export const dot: ProductOp = op('dot', (a, b, options) => {
  const given = readOptions(options, PRODUCT_OPTIONS);
  const [left, right] = [toView(a), toView(b)];
  const isMatmul = left.rank > 0 && right.rank > 0 && right.rank <= 2;
  return isMatmul ? matmulOf(left, right, given) : sumOverEnds(left, right, 2, given);
});

/**
 * Sums products over the last axis of each array, without conjugating.
 * @example nd.inner([[1, 2], [3, 4]], [[1, 0], [1, 1]]) // => [[1, 3], [3, 7]]
 */
export const inner = op(
  'inner',
  <A extends ArrayLike, B extends ArrayLike>(a: A, b: B): NDArray<ProductOf<A, B>> =>
    sumOverEnds(toView(a), toView(b), 1, {}),
);

/**
 * The dot product of two arrays' elements in C order, with the first conjugated.
 * @example nd.vdot([[1, 2], [3, 4]], [1, 1, 1, 1]) // => 10
 */
export const vdot = op(
  'vdot',
  <A extends ArrayLike, B extends ArrayLike>(a: A, b: B): NDArray<ProductOf<A, B>> => {
    const [left, right] = [toView(a), toView(b)];
    if (left.size !== right.size) failMismatch(left, right, left.size, right.size);
    const flat = (x: View): View => (x.rank === 1 ? x : reshaped(x, [x.size]));
    return wrap(dotsAlongLast(flat(left), flat(right)));
  },
);

/**
 * The dot products of vectors along an axis, broadcast over the others. `a` is conjugated.
 * @example nd.vecdot([[1, 2], [3, 4]], [[1, 1], [2, 0]]) // => [3, 6]
 */
export const vecdot = op(
  'vecdot',
  <A extends ArrayLike, B extends ArrayLike, O extends DType = ProductOf<A, B>>(
    a: A,
    b: B,
    options?: VecdotOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { axis = -1, dtype, out } = readOptions(options, ['axis', ...PRODUCT_OPTIONS]);
    const [left, right] = [toView(a), toView(b)];
    const [axisA, axisB] = [toAxis(axis, left.rank), toAxis(axis, right.rank)];
    const [sizeA, sizeB] = [left.shape[axisA], right.shape[axisB]];
    if (sizeA !== sizeB) failMismatch(left, right, sizeA, sizeB);
    const [first, second] = [withAxesLast(left, [axisA]), withAxesLast(right, [axisB])];
    return resultOf(
      out,
      dotsAlongLast(first, second, productDType(left, right, dtype), toOut(out)),
    );
  },
);

function pairedAxes(axes: unknown, a: View, b: View): [number[], number[]] {
  if (!Array.isArray(axes)) {
    const count = toCount(axes, 'axes');
    if (count > Math.min(a.rank, b.rank)) {
      fail('ERR_ND_AXIS', `cannot sum over ${count} axes of ranks ${a.rank} and ${b.rank}`);
    }
    return [range(count).map((axis) => a.rank - count + axis), range(count)];
  }
  if (axes.length !== 2) {
    fail('ERR_ND_ARGUMENT', `axes must be a count or a pair of lists, got ${show(axes)}`);
  }
  const [ofA, ofB] = readingUserValues((pair) => [pair[0], pair[1]], axes);
  const [axesA, axesB] = [toAxes(ofA, a.rank, 'axes'), toAxes(ofB, b.rank, 'axes')];
  if (axesA.length !== axesB.length) {
    fail('ERR_ND_AXIS', `${axesA.length} axes of a cannot pair with ${axesB.length} of b`);
  }
  return [axesA, axesB];
}

/**
 * Sums products over pairs of axes. The result has the other axes of `a`, then those of `b`.
 * @example nd.tensordot([[1, 2], [3, 4]], [[1, 0], [0, 1]]) // => 5
 * nd.tensordot([[1, 2], [3, 4]], [1, 1], { axes: [[0], [0]] }) // => [4, 6]
 */
export const tensordot = op(
  'tensordot',
  <A extends ArrayLike, B extends ArrayLike, D extends DType = ProductOf<A, B>>(
    a: A,
    b: B,
    options?: TensordotOptions<D>,
  ): NDArray<NoInfer<D>> => {
    const { axes = 2, ...others } = readOptions(options, ['axes', 'dtype']);
    const [left, right] = [toView(a), toView(b)];
    return sumOver(left, right, ...pairedAxes(axes, left, right), others);
  },
);
