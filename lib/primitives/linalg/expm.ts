import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { NO_OUT, primitive } from '../support/define.js';

const KERNEL = kernel('expm');

/** The exponentials of square matrices. */
export const EXPM = primitive<undefined>({
  name: 'expm',
  writesTo: NO_OUT,
  result: ([a]) => ({ shape: a.shape, dtype: a.dtype }),
  lower: (target, inputs) => emit(KERNEL, [target], inputs),
});
