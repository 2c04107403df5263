import { unary } from './unary.js';

/**
 * The sine of an angle in radians.
 * @example nd.sin([0, Math.PI / 2]) // => [0, 1]
 */
export const sin = unary('sin', 'float');

/**
 * The cosine of an angle in radians.
 * @example nd.cos([0, Math.PI]) // => [1, -1]
 */
export const cos = unary('cos', 'float');

/**
 * The tangent of an angle in radians.
 * @example nd.tan(1) // => 1.557…
 */
export const tan = unary('tan', 'float');

/**
 * The inverse of `sin`, in [-π/2, π/2]. A real number outside [-1, 1] gives NaN.
 * @example nd.arcsin(1) // => 1.570…
 */
export const arcsin = unary('arcsin', 'float');

/**
 * The inverse of `cos`, in [0, π]. A real number outside [-1, 1] gives NaN.
 * @example nd.arccos([1, -1]) // => [0, 3.141…]
 */
export const arccos = unary('arccos', 'float');

/**
 * The inverse of `tan`, in [-π/2, π/2].
 * @example nd.arctan(1) // => 0.785…
 */
export const arctan = unary('arctan', 'float');

/**
 * The Array API's name for `arcsin`.
 * @example nd.asin(0) // => 0
 */
export const asin = arcsin;

/**
 * The Array API's name for `arccos`.
 * @example nd.acos(1) // => 0
 */
export const acos = arccos;

/**
 * The Array API's name for `arctan`.
 * @example nd.atan(0) // => 0
 */
export const atan = arctan;

/**
 * Degrees as radians.
 * @example nd.deg2rad(180) // => 3.141…
 */
export const deg2rad = unary('deg2rad', 'float');

/**
 * Radians as degrees.
 * @example nd.rad2deg(Math.PI) // => 180
 */
export const rad2deg = unary('rad2deg', 'float');

/**
 * Another name for `deg2rad`.
 * @example nd.radians(90) // => 1.570…
 */
export const radians = deg2rad;

/**
 * Another name for `rad2deg`.
 * @example nd.degrees(Math.PI / 2) // => 90
 */
export const degrees = rad2deg;
