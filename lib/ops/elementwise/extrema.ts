import { isInexact } from '../../core/dtype.js';
import { type BinaryBody, binary, binaryBody } from './binary.js';

/**
 * The smaller operand; NaN if either is NaN.
 * @example nd.minimum([1, 5, NaN], 3) // => [1, 3, NaN]
 */
export const minimum = binary('minimum', 'same');

/**
 * The larger operand; NaN if either is NaN.
 * @example nd.maximum([1, 5, NaN], 3) // => [3, 5, NaN]
 */
export const maximum = binary('maximum', 'same');

/**
 * The operand of smaller magnitude, with its sign; `a` on a tie.
 * @example nd.absMin([-1, -5], 3) // => [-1, 3]
 */
export const absMin = binary('absMin', 'same');

/**
 * The operand of larger magnitude, with its sign; `a` on a tie.
 * @example nd.absMax([-1, -5], 3) // => [3, -5]
 */
export const absMax = binary('absMax', 'same');

/** Integers have no NaN to skip, so they use the plain kernel. */
function skippingNaN(name: string, plainName: string): BinaryBody {
  const [skipping, plain] = [binaryBody(name), binaryBody(plainName)];
  return (a, b, dtype, out) => (isInexact(dtype) ? skipping : plain)(a, b, dtype, out);
}

/**
 * The smaller operand; NaN only if both are NaN.
 * @example nd.fmin([1, 5, NaN], 3) // => [1, 3, 3]
 */
export const fmin = binary('fmin', 'same', skippingNaN('fmin', 'minimum'));

/**
 * The larger operand; NaN only if both are NaN.
 * @example nd.fmax([1, 5, NaN], 3) // => [3, 5, 3]
 */
export const fmax = binary('fmax', 'same', skippingNaN('fmax', 'maximum'));
