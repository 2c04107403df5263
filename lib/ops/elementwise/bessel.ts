import { floatFunction } from './float-function.js';

/**
 * The modified Bessel function of the first kind, of order 0, for a real `x`. Integers give float64.
 * @example nd.i0([0, 1]) // => [1, 1.266…]
 */
export const i0 = floatFunction('i0');

/**
 * `exp(-|x|) * i0(x)`, which does not overflow.
 * @example nd.special.i0e([0, 1000]) // => [1, 0.0126…]
 */
export const i0e = floatFunction('special.i0e');
