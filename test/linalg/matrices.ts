// Test matrices, and the measures by which a decomposition is judged.

import * as nd from 'stridewise';
import { randomDense, toNd } from '../support';

export const LAPACK_DTYPES = ['float32', 'float64', 'complex64', 'complex128'] as const;
export type LapackDType = (typeof LAPACK_DTYPES)[number];

const epsilonOf = (dtype: nd.DType): number =>
  dtype === 'float32' || dtype === 'complex64' ? 2 ** -23 : 2 ** -52;

export const adjoint = (x: nd.NDArray): nd.NDArray => nd.conj(x.mT);

export function random(dtype: LapackDType, shape: number[], seed = 0): nd.NDArray {
  return toNd(randomDense(dtype, shape, seed)).divide(128);
}

/** Hilbert's matrix, which is singular to working precision from a side of about 12. */
export function hilbert(dtype: LapackDType, rows: number, columns: number): nd.NDArray {
  return nd.divide(1, nd.arange(rows).expandDims(1).add(nd.arange(columns)).add(1)).astype(dtype);
}

const largest = (x: nd.NDArray): number => nd.max(nd.abs(x), { initial: 0 }).toNumber();

/** A backward-stable method leaves an error of a few roundings for each row or column. */
export function expectNear(actual: nd.NDArray, expected: nd.NDArray, scale?: number): void {
  expect(actual.shape).toEqual(expected.shape);
  const side = Math.max(...expected.shape.slice(-2), 4);
  const allowed = 8 * side * epsilonOf(actual.dtype) * (scale ?? largest(expected));
  expect(largest(actual.subtract(expected))).toBeLessThanOrEqual(allowed);
}

export function expectOrthonormalColumns(q: nd.NDArray): void {
  const gram = adjoint(q).matmul(q);
  expectNear(gram, nd.eye(q.shape[q.ndim - 1]).broadcastTo(gram.shape));
}

export function expectSolves(a: nd.NDArray, x: nd.NDArray, b: nd.NDArray): void {
  expectNear(a.matmul(x), b, largest(nd.abs(a).matmul(nd.abs(x))));
}
