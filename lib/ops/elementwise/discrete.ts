import { binary } from './binary.js';

/**
 * The greatest common divisor of integers.
 * @example nd.gcd(new Int32Array([12, -9]), 6) // => [6, 3]
 */
export const gcd = binary('gcd', 'noBool');

/**
 * The least common multiple of integers. It wraps on overflow.
 * @example nd.lcm(new Int32Array([4, -9]), 6) // => [12, 18]
 */
export const lcm = binary('lcm', 'noBool');
