import { floatFunction } from '../ops/elementwise/float-function.js';

/**
 * The modified Bessel function of the first kind, of order 1.
 * @example nd.special.i1([0, 1]) // => [0, 0.565…]
 */
export const i1 = floatFunction('special.i1');

/**
 * `exp(-|x|) * i1(x)`, which does not overflow.
 * @example nd.special.i1e([0, 1000]) // => [0, 0.0126…]
 */
export const i1e = floatFunction('special.i1e');
