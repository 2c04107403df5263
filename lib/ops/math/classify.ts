import { unary } from './unary.js';

/**
 * Whether `x`, or either of its parts, is NaN.
 * @example nd.isnan([1, NaN]) // => [false, true]
 */
export const isnan = unary('isnan', 'test');

/**
 * Whether `x`, or either of its parts, is infinite.
 * @example nd.isinf([1, -Infinity, NaN]) // => [false, true, false]
 */
export const isinf = unary('isinf', 'test');

/**
 * Whether `x` is neither infinite nor NaN.
 * @example nd.isfinite([1, Infinity, NaN]) // => [true, false, false]
 */
export const isfinite = unary('isfinite', 'test');

/**
 * Whether a real `x` is `Infinity`.
 * @example nd.isposinf([Infinity, -Infinity]) // => [true, false]
 */
export const isposinf = unary('isposinf', 'test');

/**
 * Whether a real `x` is `-Infinity`.
 * @example nd.isneginf([Infinity, -Infinity]) // => [false, true]
 */
export const isneginf = unary('isneginf', 'test');

/**
 * Whether the sign bit of a real `x` is set.
 * @example nd.signbit([-1, -0, 0]) // => [true, true, false]
 */
export const signbit = unary('signbit', 'test');
