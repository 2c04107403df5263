import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { NO_OUT, primitive } from '../support/define.js';

const KERNEL = kernel('checkWeights');

/** A copy of the sums of an average's weights. Throws if any is zero. */
export const CHECK_WEIGHTS = primitive<undefined>({
  name: 'checkWeights',
  writesTo: NO_OUT,
  result: ([{ shape, dtype }]) => ({ shape, dtype }),
  lower: (target, [totals]) => emit(KERNEL, [target], [densify(totals)]),
});
