import { floatFunction } from '../ops/elementwise/float-function.js';

/**
 * The chance that a standard normal variable is below `x`. For the chance that it is above, with all
 * its digits, use `ndtr(-x)`.
 * @example nd.special.ndtr([-1.96, 0]) // => [0.0249…, 0.5]
 */
export const ndtr = floatFunction('special.ndtr');

/**
 * The logarithm of `ndtr`, accurate in both tails.
 * @example nd.special.logNdtr([-100, 0]) // => [-5005.52…, -0.693…]
 */
export const logNdtr = floatFunction('special.logNdtr');

/**
 * The inverse of `ndtr`: the quantiles of the standard normal distribution.
 * @example nd.special.ndtri([0, 0.5, 0.975]) // => [-Infinity, 0, 1.959…]
 */
export const ndtri = floatFunction('special.ndtri');

/**
 * The inverse of `erf`, for `x` from -1 to 1.
 * @example nd.special.erfinv([0, 0.5, 1]) // => [0, 0.476…, Infinity]
 */
export const erfinv = floatFunction('special.erfinv');

/**
 * The inverse of `erfc`, for `x` from 0 to 2, accurate for a tiny `x`.
 * @example nd.special.erfcinv([1, 1e-100]) // => [0, 15.06…]
 */
export const erfcinv = floatFunction('special.erfcinv');
