import { binary } from './binary.js';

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
