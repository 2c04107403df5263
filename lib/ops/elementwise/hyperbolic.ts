import { unary } from './unary.js';

/**
 * The hyperbolic sine.
 * @example nd.sinh(1) // => 1.175…
 */
export const sinh = unary('sinh', 'float');

/**
 * The hyperbolic cosine.
 * @example nd.cosh(1) // => 1.543…
 */
export const cosh = unary('cosh', 'float');

/**
 * The hyperbolic tangent.
 * @example nd.tanh([0, 1, Infinity]) // => [0, 0.761…, 1]
 */
export const tanh = unary('tanh', 'float');

/**
 * The inverse of `sinh`.
 * @example nd.arcsinh(1) // => 0.881…
 */
export const arcsinh = unary('arcsinh', 'float');

/**
 * The inverse of `cosh`. A real number below 1 gives NaN.
 * @example nd.arccosh([1, 2]) // => [0, 1.316…]
 */
export const arccosh = unary('arccosh', 'float');

/**
 * The inverse of `tanh`. A real number outside [-1, 1] gives NaN.
 * @example nd.arctanh([0.5, 1]) // => [0.549…, Infinity]
 */
export const arctanh = unary('arctanh', 'float');

/**
 * The Array API's name for `arcsinh`.
 * @example nd.asinh(0) // => 0
 */
export const asinh = arcsinh;

/**
 * The Array API's name for `arccosh`.
 * @example nd.acosh(1) // => 0
 */
export const acosh = arccosh;

/**
 * The Array API's name for `arctanh`.
 * @example nd.atanh(0) // => 0
 */
export const atanh = arctanh;
