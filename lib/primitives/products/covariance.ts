import { dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { NO_OUT, primitive } from '../support/define.js';

type Attributes = { areCounts: boolean };

const KERNEL = kernel<Attributes>('cov.checkWeights');

/**
 * The weights of a covariance's observations, as float64. It throws if one is negative, or, with
 * `areCounts`, is not a whole number.
 */
export const CHECK_COV_WEIGHTS = primitive<Attributes>({
  name: 'cov.checkWeights',
  writesTo: NO_OUT,
  result: ([weights]) => ({ shape: weights.shape, dtype: dtypes.float64 }),
  lower: (target, [weights], attributes) =>
    emit(KERNEL, [target], [densify(weights, dtypes.float64)], attributes),
});
