import { unary } from './unary.js';

/**
 * `e` raised to `x`.
 * @example nd.exp([0, 1]) // => [1, 2.718…]
 */
export const exp = unary('exp', 'float');

/**
 * 2 raised to `x`.
 * @example nd.exp2([3, -1]) // => [8, 0.5]
 */
export const exp2 = unary('exp2', 'float');

/**
 * `exp(x) - 1`, accurate near 0.
 * @example nd.expm1(1e-20) // => 1e-20
 */
export const expm1 = unary('expm1', 'float');

/**
 * The natural logarithm. A negative real number gives NaN.
 * @example nd.log([1, 0, -1]) // => [0, -Infinity, NaN]
 */
export const log = unary('log', 'float');

/**
 * The logarithm to base 2.
 * @example nd.log2([8, 0.5]) // => [3, -1]
 */
export const log2 = unary('log2', 'float');

/**
 * The logarithm to base 10.
 * @example nd.log10([1000, 0.01]) // => [3, -2]
 */
export const log10 = unary('log10', 'float');

/**
 * `log(1 + x)`, accurate near 0.
 * @example nd.log1p(1e-20) // => 1e-20
 */
export const log1p = unary('log1p', 'float');
