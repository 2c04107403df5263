// Triangular factors.

import type { DType } from '../../types/dtype.js';
import type { RealOf } from '../../types/promotion.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import { realOf } from '../core/promotion.js';
import { wrap } from '../memory/scope.js';
import { arange } from '../ops/creation/ranges.js';
import { readOptions, toBoolean, toChoice } from '../ops/support/arguments.js';
import { EQUAL } from '../primitives/elementwise/common.js';
import { CHOLESKY } from '../primitives/linalg/cholesky.js';
import { LU } from '../primitives/linalg/lu.js';
import { QR } from '../primitives/linalg/qr.js';
import { withNewAxes } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { type FactorOf, requireSquare, toFactorable } from './operands.js';

export interface CholeskyOptions {
  /** Whether to read the upper triangle and return the upper factor. @default false */
  upper?: boolean;
}

export interface LuOptions {
  /**
   * Whether `P` is a list of rows and not a matrix: row `i` of `x` is row `P[i]` of `L U`.
   * @default false
   */
  pIndices?: boolean;
}

export interface LuResult<D extends DType, P extends DType = RealOf<D>> {
  /** The permutation of the rows. */
  P: NDArray<P>;
  /** Lower triangular, with ones on its diagonal. */
  L: NDArray<D>;
  /** Upper triangular, with a row for each column of `L`. */
  U: NDArray<D>;
}

export interface Lu {
  <X extends ArrayLike>(x: X, options?: LuOptions & { pIndices?: false }): LuResult<FactorOf<X>>;
  <X extends ArrayLike>(x: X, options: { pIndices: true }): LuResult<FactorOf<X>, 'int64'>;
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
 * A permutation `P` and triangular `L` and `U`, whose product is `x`, by partial pivoting. The matrix
 * may be rectangular or singular.
 * @example nd.linalg.lu([[1, 3], [2, 4]]) // => { P: [[0, 1], [1, 0]], L: [[1, 0], [0.5, 1]], U: [[2, 4], [0, 1]] }
 */
export const lu = op('linalg.lu', (x: unknown, options?: LuOptions): unknown => {
  const asIndices = toBoolean(readOptions(options, ['pIndices']).pIndices, 'pIndices', false);
  const [lower, upper, places] = LU([toFactorable(x)], undefined);
  const factors = { L: wrap(lower), U: wrap(upper) };
  if (asIndices) return { P: wrap(places), ...factors };
  const rows = viewOf(arange(places.shape[places.rank - 1], { dtype: 'int64' }));
  const dtypes = { dtype: places.dtype, as: realOf(lower.dtype) };
  return { P: wrap(EQUAL([withNewAxes(places, [places.rank]), rows], dtypes)), ...factors };
}) as Lu;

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
