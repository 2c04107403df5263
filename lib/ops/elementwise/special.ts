import { unary } from './unary.js';

/**
 * The error function of a real number.
 * @example nd.erf([0, 1]) // => [0, 0.842…]
 */
export const erf = unary('erf', 'float');

/**
 * `1 - erf(x)`, accurate for a large `x`.
 * @example nd.erfc([0, 1]) // => [1, 0.157…]
 */
export const erfc = unary('erfc', 'float');

/**
 * The logarithm of the magnitude of the gamma function; `Infinity` at its poles.
 * @example nd.lgamma([1, 5, 0]) // => [0, 3.178…, Infinity]
 */
export const lgamma = unary('lgamma', 'float');
