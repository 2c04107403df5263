// Systems whose matrix is triangular, or has been factored into triangles.

import type { ArrayLike, NDArray } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { conjugated } from '../ops/products/contract.js';
import { readOptions, toBoolean, toChoice } from '../ops/support/arguments.js';
import { toMatrices } from '../ops/support/convert.js';
import { SOLVE_TRIANGULAR, type TriangularForm } from '../primitives/linalg/solve-triangular.js';
import { transposed } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { asGiven, requireSquare, type SolutionOf, toSystem } from './operands.js';

export interface SolveTriangularOptions {
  /** Whether to read the lower triangle, and not the upper. @default false */
  lower?: boolean;
  /**
   * The matrix to solve with: `'N'` is the triangle itself, `'T'` its transpose, and `'C'` its
   * conjugate transpose.
   * @default 'N'
   */
  trans?: 'N' | 'T' | 'C';
  /** Whether the diagonal counts as ones, and is not read. @default false */
  unitDiagonal?: boolean;
}

export interface ChoSolveOptions {
  /** Whether `c` is the lower factor, as `cholesky` gives by default, or the upper. @default true */
  lower?: boolean;
}

function substituted(a: View, b: View, form: TriangularForm, trans: 'N' | 'T' | 'C'): View {
  if (trans === 'N') return SOLVE_TRIANGULAR([a, b], form);
  // Conjugating both sides of the equations spares a copy of the matrix.
  if (trans === 'C') return conjugated(substituted(a, conjugated(b), form, 'T'));
  return SOLVE_TRIANGULAR([transposed(a), b], { ...form, isLower: !form.isLower });
}

/**
 * The `x` for which one triangle of `a` times `x` is `b`, which is one vector or a stack of matrices.
 * The other triangle is not read. A zero on the diagonal throws `ERR_ND_LINALG`.
 * @example nd.linalg.solveTriangular([[2, 0], [1, 1]], [4, 5], { lower: true }) // => [2, 3]
 */
export const solveTriangular = op(
  'linalg.solveTriangular',
  <A extends ArrayLike, B extends ArrayLike>(
    a: A,
    b: B,
    options?: SolveTriangularOptions,
  ): NDArray<SolutionOf<A, B>> => {
    const given = readOptions(options, ['lower', 'trans', 'unitDiagonal']);
    const form = {
      isLower: toBoolean(given.lower, 'lower', false),
      hasUnitDiagonal: toBoolean(given.unitDiagonal, 'unitDiagonal', false),
    };
    const trans = toChoice(given.trans, 'trans', ['N', 'T', 'C'], 'N');
    const system = toSystem(requireSquare(toMatrices(a)), b);
    return wrap(asGiven(substituted(system.a, system.b, form, trans), system));
  },
);

/**
 * As `solve`, for the positive definite matrix whose Cholesky factor is `c`. It reads only the
 * factor's triangle.
 * @example const c = nd.linalg.cholesky([[4, 2], [2, 10]]);
 * nd.linalg.choSolve(c, [8, 22]) // => [1, 2]
 */
export const choSolve = op(
  'linalg.choSolve',
  <C extends ArrayLike, B extends ArrayLike>(
    c: C,
    b: B,
    options?: ChoSolveOptions,
  ): NDArray<SolutionOf<C, B>> => {
    const isLower = toBoolean(readOptions(options, ['lower']).lower, 'lower', true);
    const form = { isLower, hasUnitDiagonal: false };
    const system = toSystem(requireSquare(toMatrices(c)), b);
    const halfway = substituted(system.a, system.b, form, isLower ? 'N' : 'C');
    return wrap(asGiven(substituted(system.a, halfway, form, isLower ? 'C' : 'N'), system));
  },
);
