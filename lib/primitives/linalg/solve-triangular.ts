import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { NO_OUT, primitive } from '../support/define.js';

export type TriangularForm = { isLower: boolean; hasUnitDiagonal: boolean };

const KERNEL = kernel<TriangularForm>('solveTriangular');

/**
 * The `x` for which one triangle of `a` times `x` is `b`. The inputs `a` and `b` have the same
 * leading axes, and it throws if a diagonal that it reads holds 0.
 */
export const SOLVE_TRIANGULAR = primitive<TriangularForm>({
  name: 'solveTriangular',
  writesTo: NO_OUT,
  result: ([, b]) => ({ shape: b.shape, dtype: b.dtype }),
  lower: (target, inputs, attributes) => emit(KERNEL, [target], inputs, attributes),
});
