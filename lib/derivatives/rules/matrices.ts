// What the rules of linear algebra share. Matrices lie in the last two axes.

import { floatLimitsOf } from '../../core/floats.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { where } from '../../ops/elementwise/where.js';
import { eye } from '../../ops/shape/diagonal.js';
import { tril } from '../../ops/shape/triangles.js';
import { sliceAlong } from '../../ops/support/slice-along.js';
import { conjugated } from '../rule.js';

const OVER_MATRICES = { axis: [-2, -1], keepdims: true };

export const rowCount = (x: NDArray): number => x.shape[x.ndim - 2];
export const columnCount = (x: NDArray): number => x.shape[x.ndim - 1];

export const adjoint = (x: NDArray): NDArray => conjugated(x).swapaxes(-1, -2);
export const asRow = (vectors: NDArray): NDArray => vectors.expandDims(-2);
export const asColumn = (vectors: NDArray): NDArray => vectors.expandDims(-1);
export const perMatrix = (numbers: NDArray): NDArray => numbers.expandDims([-2, -1]);

/** The first `count` columns, and the rest. */
export const splitColumns = (x: NDArray, count: number): NDArray[] => [
  sliceAlong(x, x.ndim - 1, 0, count),
  sliceAlong(x, x.ndim - 1, count, columnCount(x) - count),
];

/** The first `count` rows, and the rest. */
export const splitRows = (x: NDArray, count: number): NDArray[] => [
  sliceAlong(x, x.ndim - 2, 0, count),
  sliceAlong(x, x.ndim - 2, count, rowCount(x) - count),
];

export const diagonalMask = (side: number): NDArray => eye(side, { dtype: 'bool' });

/** The lower triangle, with half of the diagonal. */
export const lowerHalf = (x: NDArray): NDArray =>
  where(diagonalMask(rowCount(x)), x.multiply(0.5), tril(x));

export const plusAdjoint = (x: NDArray): NDArray => x.add(adjoint(x));
export const minusAdjoint = (x: NDArray): NDArray => x.subtract(adjoint(x));

/**
 * The cotangent of a triangle that stands for a Hermitian matrix, from that of the whole matrix. An
 * element off the diagonal is there twice, and the other triangle is never read.
 */
export function ofTriangle(g: NDArray, isUpper: boolean): NDArray {
  const lower = lowerHalf(plusAdjoint(g));
  return isUpper ? adjoint(lower) : lower;
}

/** The relative size at which half of the digits are lost. */
export const halfPrecision = (x: NDArray): number => Math.sqrt(floatLimitsOf(viewOf(x).dtype).eps);

export const largestMagnitudes = (x: NDArray): NDArray =>
  x.abs().max({ ...OVER_MATRICES, initial: 0 });

/** A rule cannot read values, and so cannot throw where it finds that there is no derivative. */
export const nanWhere = (condition: NDArray, x: NDArray): NDArray =>
  x.multiply(where(condition, NaN, 1).astype(x.dtype));
