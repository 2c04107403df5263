import { viewOf } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { castTo } from '../../primitives/support/copy.js';
import { multiply } from './arithmetic.js';
import { abs } from './basic.js';
import { less } from './comparison.js';
import { floatBody, floatFunction } from './float-function.js';
import { sin } from './trigonometric.js';
import { where } from './where.js';

const { PI } = Math;

const ofReal = floatBody('sinc');
const divide = floatBody('divide');

/** So small that its sine is itself. It stands in for anything smaller, whose reciprocal may overflow. */
const NEAR_ZERO = 2 ** -60;

/**
 * `sin(πx) / (πx)`, which is 1 at 0. For real input it is exactly 0 at the other whole numbers.
 * Integers give float64.
 * @example nd.sinc([0, 0.5, 1]) // => [1, 0.636…, 0]
 */
export const sinc = floatFunction('sinc', ([x], dtype, out) => {
  if (dtype.kind !== 'complex') return ofReal([x], dtype, out);
  const z = wrap(castTo(x, dtype));
  const angle = where(less(abs(z), NEAR_ZERO), NEAR_ZERO, multiply(z, PI));
  return divide([viewOf(sin(angle)), viewOf(angle)], dtype, out);
});
