// Triangular factors.

import type { DType } from '../../types/dtype.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toBoolean, toChoice } from '../ops/support/arguments.js';
import { CHOLESKY } from '../primitives/linalg/cholesky.js';
import { QR } from '../primitives/linalg/qr.js';
import { op } from '../runtime/op.js';
import { type FactorOf, requireSquare, toFactorable } from './operands.js';

export interface CholeskyOptions {
  /** Whether to read the upper triangle and return the upper factor. @default false */
  upper?: boolean;
}

export interface QrOptions {
  /**
   * `'reduced'` gives `Q` no more columns than `x` has, `'complete'` makes `Q` square, and `'r'`
   * returns `R` alone.
   * @default 'reduced'
   */
  mode?: 'reduced' | 'complete';
}

export interface QrResult<D extends DType> {
  Q: NDArray<D>;
  R: NDArray<D>;
}

export interface Qr {
  <X extends ArrayLike>(x: X, options?: QrOptions): QrResult<FactorOf<X>>;
  <X extends ArrayLike>(x: X, options: { mode: 'r' }): NDArray<FactorOf<X>>;
}

/**
 * The lower triangular `L` for which `L Lᴴ` is `x`. It reads only the lower triangle, and throws
 * `ERR_ND_LINALG` unless the matrix is positive definite.
 * @example nd.linalg.cholesky([[4, 2], [2, 10]]) // => [[2, 0], [1, 3]]
 */
export const cholesky = op(
  'linalg.cholesky',
  <X extends ArrayLike>(x: X, options?: CholeskyOptions): NDArray<FactorOf<X>> => {
    const isUpper = toBoolean(readOptions(options, ['upper']).upper, 'upper', false);
    return wrap(CHOLESKY([requireSquare(toFactorable(x))], { isUpper }));
  },
);

/**
 * `Q` with orthonormal columns and upper triangular `R`, whose product is `x`. With
 * `mode: 'complete'`, `Q` is square; `mode: 'r'` returns `R` alone.
 * @example nd.linalg.qr([[3], [4]]).R // => [[-5]]
 */
export const qr = op('linalg.qr', (x: unknown, options?: { mode?: string }): unknown => {
  const given = readOptions(options, ['mode']);
  const mode = toChoice(given.mode, 'mode', ['reduced', 'complete', 'r'], 'reduced');
  const [r, q] = QR([toFactorable(x)], { mode });
  return mode === 'r' ? wrap(r) : { Q: wrap(q), R: wrap(r) };
}) as Qr;
