import { alias, binary } from './binary.js';

/**
 * The angle of the point with coordinates `y = a` and `x = b`, in [-π, π].
 * @example nd.arctan2(1, -1) // => 2.356…
 */
export const arctan2 = binary('arctan2', 'float');

/**
 * The Array API's name for `arctan2`.
 * @example nd.atan2(0, 1) // => 0
 */
export const atan2 = alias('atan2', arctan2);

/**
 * `√(a² + b²)`, without needless overflow.
 * @example nd.hypot([3, 5], [4, 12]) // => [5, 13]
 */
export const hypot = binary('hypot', 'float');

/**
 * `log(exp(a) + exp(b))`, without needless overflow.
 * @example nd.logaddexp(1000, 1000) // => 1000.693…
 */
export const logaddexp = binary('logaddexp', 'float');

/**
 * `log2(2 ** a + 2 ** b)`, without needless overflow.
 * @example nd.logaddexp2(2000, 2000) // => 2001
 */
export const logaddexp2 = binary('logaddexp2', 'float');

/**
 * `a * log(b)`, but 0 where `a` is 0 and `b` is not NaN.
 * @example nd.xlogy([0, 2], [0, 1]) // => [0, 0]
 */
export const xlogy = binary('xlogy', 'float');

/**
 * `a * log(1 + b)`, but 0 where `a` is 0 and `b` is not NaN.
 * @example nd.xlog1py([0, 2], [-1, 0]) // => [0, 0]
 */
export const xlog1py = binary('xlog1py', 'float');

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
