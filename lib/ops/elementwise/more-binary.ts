// The math ops of two operands. Everything exported here is open to `broadcastAlong`.

import { isInexact } from '../../core/dtype.js';
import { type BinaryBody, binary, binaryKernel } from './binary.js';

/** Integers have no NaN to skip, so they use the plain kernel. */
function skippingNaN(name: string, plainName: string): BinaryBody {
  const [skipping, plain] = [binaryKernel(name), binaryKernel(plainName)];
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

/**
 * 0 where `a` is negative, 1 where it is positive, and `b` where it is zero.
 * @example nd.heaviside([-2, 0, 2], 0.5) // => [0, 0.5, 1]
 */
export const heaviside = binary('heaviside', 'float');

/**
 * The float next to `a` in the direction of `b`.
 * @example nd.nextafter(0, 1) // => 5e-324
 */
export const nextafter = binary('nextafter', 'float');

/**
 * `log2(2 ** a + 2 ** b)`, without needless overflow.
 * @example nd.logaddexp2(2000, 2000) // => 2001
 */
export const logaddexp2 = binary('logaddexp2', 'float');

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

/**
 * The regularised lower incomplete gamma function of shape `a` at `b`: SciPy's `gammainc`.
 * @example nd.igamma(1, [0, 1]) // => [0, 0.632…]
 */
export const igamma = binary('igamma', 'float');

/**
 * `1 - igamma(a, b)`, accurate where it is small: SciPy's `gammaincc`.
 * @example nd.igammac(1, [0, 1]) // => [1, 0.367…]
 */
export const igammac = binary('igammac', 'float');
