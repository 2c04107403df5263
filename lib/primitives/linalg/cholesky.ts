import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { NO_OUT, primitive } from '../support/define.js';

type Triangle = { isUpper: boolean };

const KERNEL = kernel<Triangle>('cholesky');

/**
 * The lower triangular `L` for which `L Lᴴ` is the input, or with `isUpper`, `Lᴴ`. It reads only
 * that triangle of the input, and throws unless every matrix is positive definite.
 */
export const CHOLESKY = primitive<Triangle>({
  name: 'cholesky',
  writesTo: NO_OUT,
  result: ([a]) => ({ shape: a.shape, dtype: a.dtype }),
  lower: (target, inputs, attributes) => emit(KERNEL, [target], inputs, attributes),
});
