// Triangular factors.

import type { DType } from '../../types/dtype.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toBoolean, toChoice } from '../ops/support/arguments.js';
import { allocate, emit } from '../runtime/emit.js';
import { kernel } from '../runtime/kernel.js';
import { op } from '../runtime/op.js';
import { type FactorOf, requireSquare, sidesOf, toFactorable, withSides } from './operands.js';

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

const CHOLESKY = kernel('cholesky');
const QR = kernel('qr');

/**
 * The lower triangular `L` for which `L Lᴴ` is `x`. It reads only the lower triangle, and throws
 * `ERR_ND_LINALG` unless the matrix is positive definite.
 * @example nd.linalg.cholesky([[4, 2], [2, 10]]) // => [[2, 0], [1, 3]]
 */
export const cholesky = op(
  'linalg.cholesky',
  <X extends ArrayLike>(x: X, options?: CholeskyOptions): NDArray<FactorOf<X>> => {
    const isUpper = toBoolean(readOptions(options, ['upper']).upper, 'upper', false);
    const a = requireSquare(toFactorable(x));
    const factor = allocate(a.shape, a.dtype);
    emit(CHOLESKY, [factor], [a], [Number(isUpper)]);
    return wrap(factor);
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
  const a = toFactorable(x);
  const [rows, columns] = sidesOf(a);
  const inner = mode === 'complete' ? rows : Math.min(rows, columns);
  const outputs = [allocate(withSides(a, inner, columns), a.dtype)];
  if (mode !== 'r') outputs.push(allocate(withSides(a, rows, inner), a.dtype));
  emit(QR, outputs, [a], [Number(mode === 'complete')]);
  return mode === 'r' ? wrap(outputs[0]) : { Q: wrap(outputs[1]), R: wrap(outputs[0]) };
}) as Qr;
