// What follows from an LU decomposition.

import type { DType } from '../../types/dtype.js';
import type { RealOf } from '../../types/promotion.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { wrap } from '../memory/scope.js';
import { toMatrices } from '../ops/support/convert.js';
import { DET, SLOGDET } from '../primitives/linalg/determinant.js';
import { INV, SOLVE } from '../primitives/linalg/solve.js';
import { op } from '../runtime/op.js';
import {
  asGiven,
  type FactorOf,
  requireSquare,
  type SolutionOf,
  toFactorable,
  toSystem,
} from './operands.js';

export interface SlogdetResult<D extends DType> {
  /** 1, -1 or a complex number of magnitude 1; 0 for a singular matrix. */
  sign: NDArray<D>;
  logabsdet: NDArray<RealOf<D>>;
}

/**
 * The `x` for which `matmul(a, x)` is `b`, which is one vector or a stack of matrices. A singular
 * `a` throws `ERR_ND_LINALG`.
 * @example nd.linalg.solve([[2, 0], [1, 1]], [4, 5]) // => [2, 3]
 */
export const solve = op(
  'linalg.solve',
  <A extends ArrayLike, B extends ArrayLike>(a: A, b: B): NDArray<SolutionOf<A, B>> => {
    const system = toSystem(requireSquare(toMatrices(a)), b);
    return wrap(asGiven(SOLVE([system.a, system.b], undefined), system));
  },
);

/**
 * The inverse. A singular matrix throws `ERR_ND_LINALG`.
 * @example nd.linalg.inv([[2, 1], [1, 1]]) // => [[1, -1], [-1, 2]]
 * nd.linalg.inv([[1, 2], [2, 4]]) // => throws ERR_ND_LINALG
 */
export const inv = op(
  'linalg.inv',
  <X extends ArrayLike>(x: X): NDArray<FactorOf<X>> =>
    wrap(INV([requireSquare(toFactorable(x))], { zerosIfSingular: false })),
);

/**
 * The determinant.
 * @example nd.linalg.det([[1, 2], [4, 6]]) // => -2
 */
export const det = op(
  'linalg.det',
  <X extends ArrayLike>(x: X): NDArray<FactorOf<X>> =>
    wrap(DET([requireSquare(toFactorable(x))], undefined)),
);

/**
 * The determinant's sign and the logarithm of its magnitude, which do not overflow.
 * @example nd.linalg.slogdet([[0, 2], [1, 0]]) // => { sign: -1, logabsdet: 0.6931… }
 */
export const slogdet = op(
  'linalg.slogdet',
  <X extends ArrayLike>(x: X): SlogdetResult<FactorOf<X>> => {
    const [sign, log] = SLOGDET([requireSquare(toFactorable(x))], undefined);
    return { sign: wrap(sign), logabsdet: wrap(log) };
  },
);
