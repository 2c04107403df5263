// The singular value decomposition, and what follows from it.

import type { DType } from '../../types/dtype.js';
import type { RealOf } from '../../types/promotion.js';
import { fail, showShape } from '../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import { broadcastsTo } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { multiply } from '../ops/elementwise/arithmetic.js';
import { greater } from '../ops/elementwise/comparison.js';
import { where } from '../ops/elementwise/where.js';
import { conjugated } from '../ops/products/contract.js';
import { countNonzero } from '../ops/reductions/truth.js';
import { readOptions, toBoolean } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { sidesOf, withSides } from '../primitives/linalg/matrices.js';
import { PINV } from '../primitives/linalg/pinv.js';
import { SVD } from '../primitives/linalg/svd.js';
import { sliced, withNewAxes } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { fromLowerTriangle, hermitianSvd } from './hermitian-svd.js';
import { defaultCutoff, type FactorOf, type RealFactorOf, toFactorable } from './operands.js';

export interface HermitianOptions {
  /**
   * Whether the matrix is Hermitian, or real and symmetric. Only its lower triangle is then read.
   * @default false
   */
  hermitian?: boolean;
}

export interface SvdOptions extends HermitianOptions {
  /**
   * Whether `U` and `Vh` are square, or have only a vector for each singular value.
   * @default true
   */
  fullMatrices?: boolean;
}

export interface SvdResult<D extends DType> {
  /** The left singular vectors, as columns. */
  U: NDArray<D>;
  /** The singular values, largest first. */
  S: NDArray<RealOf<D>>;
  /** The right singular vectors, conjugated, as rows. */
  Vh: NDArray<D>;
}

export interface CutoffOptions extends HermitianOptions {
  /**
   * Singular values up to this share of the largest count as zero; one number, or one for each
   * matrix.
   * @default The longer side times the dtype's epsilon
   */
  rtol?: ArrayLike;
}

export interface PinvOptions extends CutoffOptions {
  /** NumPy's older name for `rtol`. Give only one of the two. @default As for `rtol` */
  rcond?: ArrayLike;
}

export interface MatrixRankOptions extends CutoffOptions {
  /** Singular values up to this count as zero, in place of `rtol`. @default None */
  tol?: ArrayLike;
}

/** One number for each matrix, to broadcast against its singular values. */
function toTolerances(value: unknown, what: string, a: View): NDArray {
  const view = toView(value);
  if (view.dtype.kind === 'complex') fail('ERR_ND_DTYPE', `${what} cannot be complex`);
  if (!broadcastsTo(view.shape, withSides(a))) {
    const shapes = `${showShape(view.shape)} does not fit a batch of ${showShape(withSides(a))}`;
    fail('ERR_ND_SHAPE', `${what} of shape ${shapes}`);
  }
  return wrap(withNewAxes(view, [view.rank]));
}

function decomposed(a: View, vectors: 'none' | 'thin' | 'full', isHermitian: boolean): View[] {
  return isHermitian ? hermitianSvd(a, vectors !== 'none') : SVD([a], { vectors });
}

function isAboveCutoff(values: View, a: View, rtol: unknown = defaultCutoff(a)): NDArray {
  const largest = sliced(values, values.rank - 1, 0, Math.min(...sidesOf(a), 1));
  return greater(wrap(values), multiply(wrap(largest), toTolerances(rtol, 'rtol', a)));
}

/**
 * The singular value decomposition: `x` is `U diag(S) Vh`. For a long matrix, pass
 * `fullMatrices: false`.
 * @example nd.linalg.svd([[0, 2], [3, 0], [0, 0]], { fullMatrices: false }).S // => [3.000…, 2.000…]
 */
export const svd = op(
  'linalg.svd',
  <X extends ArrayLike>(x: X, options?: SvdOptions): SvdResult<FactorOf<X>> => {
    const given = readOptions(options, ['fullMatrices', 'hermitian']);
    const vectors = toBoolean(given.fullMatrices, 'fullMatrices', true) ? 'full' : 'thin';
    const isHermitian = toBoolean(given.hermitian, 'hermitian', false);
    const [s, u, vh] = decomposed(toFactorable(x), vectors, isHermitian);
    return { U: wrap(u), S: wrap(s), Vh: wrap(vh) };
  },
);

/**
 * The singular values, largest first.
 * @example nd.linalg.svdvals([[0, 2], [3, 0]]) // => [3.000…, 2.000…]
 */
export const svdvals = op(
  'linalg.svdvals',
  <X extends ArrayLike>(x: X): NDArray<RealFactorOf<X>> =>
    wrap(SVD([toFactorable(x)], { vectors: 'none' })[0]),
);

/**
 * The Moore–Penrose pseudo-inverse.
 * @example nd.linalg.pinv([[2], [0]]) // => [[0.500…, 0.000…]]
 */
export const pinv = op(
  'linalg.pinv',
  <X extends ArrayLike>(x: X, options?: PinvOptions): NDArray<FactorOf<X>> => {
    const { rtol, rcond, hermitian } = readOptions(options, ['rtol', 'rcond', 'hermitian']);
    if (rtol !== undefined && rcond !== undefined) {
      fail('ERR_ND_ARGUMENT', 'takes rtol or rcond, not both');
    }
    const isHermitian = toBoolean(hermitian, 'hermitian', false);
    // The derivative is that of the whole matrix.
    const a = isHermitian ? fromLowerTriangle(toFactorable(x)) : toFactorable(x);
    const [s, u, vh] = decomposed(conjugated(a), 'thin', isHermitian);
    const divisors = viewOf(where(isAboveCutoff(s, a, rtol ?? rcond), wrap(s), Infinity));
    return wrap(PINV([a, s, u, vh, divisors], { truncates: (rtol ?? rcond) !== undefined }));
  },
);

/**
 * The number of singular values that stand out from rounding. A vector is one row.
 * @example nd.linalg.matrixRank([[1, 2], [2, 4]]) // => 1n
 */
export const matrixRank = op(
  'linalg.matrixRank',
  (x: ArrayLike, options?: MatrixRankOptions): NDArray<'int64'> => {
    const { tol, rtol, hermitian } = readOptions(options, ['tol', 'rtol', 'hermitian']);
    if (tol !== undefined && rtol !== undefined) {
      fail('ERR_ND_ARGUMENT', 'takes tol or rtol, not both');
    }
    const view = toView(x);
    const a = toFactorable(wrap(withNewAxes(view, [0, 1].slice(0, Math.max(2 - view.rank, 0)))));
    const [s] = decomposed(a, 'none', toBoolean(hermitian, 'hermitian', false));
    const counts =
      tol === undefined ? isAboveCutoff(s, a, rtol) : greater(wrap(s), toTolerances(tol, 'tol', a));
    return countNonzero(counts, -1);
  },
);
