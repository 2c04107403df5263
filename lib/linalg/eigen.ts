import type { DType } from '../../types/dtype.js';
import type { Promote, RealOf } from '../../types/promotion.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toChoice } from '../ops/support/arguments.js';
import { EIG } from '../primitives/linalg/eig.js';
import { EIGH } from '../primitives/linalg/eigh.js';
import { op } from '../runtime/op.js';
import { type FactorOf, type RealFactorOf, requireSquare, toFactorable } from './operands.js';

export interface EighOptions {
  /** The triangle that is read: the lower or the upper. @default 'L' */
  UPLO?: 'L' | 'U';
}

export interface EigenResult<Values extends DType, Vectors extends DType> {
  eigenvalues: NDArray<Values>;
  /** A column of norm 1 for each eigenvalue. */
  eigenvectors: NDArray<Vectors>;
}

type ComplexFactorOf<X> = Promote<FactorOf<X>, 'complex64'>;

function hermitian(x: unknown, options: EighOptions | undefined, hasVectors: boolean): View[] {
  const triangle = toChoice(readOptions(options, ['UPLO']).UPLO, 'UPLO', ['L', 'U'], 'L');
  return EIGH([requireSquare(toFactorable(x))], { isUpper: triangle === 'U', hasVectors });
}

function general(x: unknown, hasVectors: boolean): View[] {
  return EIG([requireSquare(toFactorable(x))], { hasVectors });
}

/**
 * The eigenvalues, ascending, and eigenvectors of a symmetric or Hermitian matrix.
 * @example nd.linalg.eigh([[3, 0], [0, 1]]) // => { eigenvalues: [1, 3], eigenvectors: [[0, 1], [1, 0]] }
 */
export const eigh = op(
  'linalg.eigh',
  <X extends ArrayLike>(
    x: X,
    options?: EighOptions,
  ): EigenResult<RealOf<FactorOf<X>>, FactorOf<X>> => {
    const [values, vectors] = hermitian(x, options, true);
    return { eigenvalues: wrap(values), eigenvectors: wrap(vectors) };
  },
);

/**
 * The eigenvalues, ascending, of a symmetric or Hermitian matrix.
 * @example nd.linalg.eigvalsh([[2, 1], [1, 2]]) // => [1.000…, 3.000…]
 */
export const eigvalsh = op(
  'linalg.eigvalsh',
  <X extends ArrayLike>(x: X, options?: EighOptions): NDArray<RealFactorOf<X>> =>
    wrap(hermitian(x, options, false)[0]),
);

/**
 * The eigenvalues, in no set order, and right eigenvectors of a square matrix. Both are always
 * complex.
 * @example nd.real(nd.linalg.eig([[2, 1], [0, 3]]).eigenvalues) // => [2, 3]
 */
export const eig = op(
  'linalg.eig',
  <X extends ArrayLike>(x: X): EigenResult<ComplexFactorOf<X>, ComplexFactorOf<X>> => {
    const [values, vectors] = general(x, true);
    return { eigenvalues: wrap(values), eigenvectors: wrap(vectors) };
  },
);

/**
 * The eigenvalues of a square matrix, in no set order and always complex.
 * @example nd.imag(nd.linalg.eigvals([[0, -1], [1, 0]])) // => [1, -1]
 */
export const eigvals = op(
  'linalg.eigvals',
  <X extends ArrayLike>(x: X): NDArray<ComplexFactorOf<X>> => wrap(general(x, false)[0]),
);
