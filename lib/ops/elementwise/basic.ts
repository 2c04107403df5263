// Signs, small powers and complements.

import { binaryBody } from './binary.js';
import { realOnly, unary, unaryBody } from './unary.js';

const multiply = binaryBody('multiply');

/**
 * The magnitude, which is real for a complex number. The lowest signed integer is its own.
 * @example nd.abs([-2, 3]) // => [2, 3]
 */
export const abs = unary('abs', 'magnitude');

/**
 * Another name for `abs`.
 * @example nd.absolute({ re: 3, im: -4 }) // => 5
 */
export const absolute = abs;

/**
 * The magnitude of a real number, as a float.
 * @example nd.fabs(new Int16Array([-2])).dtype // => 'float32'
 */
export const fabs = unary('fabs', 'float', realOnly(unaryBody('abs')));

/**
 * `-x`. Integers wrap.
 * @example nd.negative([1, -2]) // => [-1, 2]
 */
export const negative = unary('negative', 'noBool');

/**
 * `+x`, which is a copy.
 * @example nd.positive([1, -2]) // => [1, -2]
 */
export const positive = unary('positive', 'noBool');

/**
 * -1, 0 or 1, and NaN for NaN. A complex number gives `x / |x|`.
 * @example nd.sign([-5, 0, 0.1]) // => [-1, 0, 1]
 */
export const sign = unary('sign', 'noBool');

/**
 * `x * x`. Integers wrap.
 * @example nd.square([-3, 0.5]) // => [9, 0.25]
 */
export const square = unary('square', 'numeric', (x, dtype, out) => multiply(x, x, dtype, out));

/**
 * `1 / x`. For integers it truncates, and 0 gives 0.
 * @example nd.reciprocal([2, -4]) // => [0.5, -0.25]
 */
export const reciprocal = unary('reciprocal', 'numeric');

/**
 * The square root. A negative real number gives NaN.
 * @example nd.sqrt([4, 9, -1]) // => [2, 3, NaN]
 */
export const sqrt = unary('sqrt', 'float');

/**
 * The real cube root.
 * @example nd.cbrt([8, -27]) // => [2, -3]
 */
export const cbrt = unary('cbrt', 'float');

/**
 * Whether `x` is zero.
 * @defaultOf dtype 'bool'
 * @example nd.logicalNot([0, 2, NaN]) // => [true, false, false]
 */
export const logicalNot = unary('logicalNot', 'logical', unaryBody('bitwiseInvert'));

/**
 * `~x`, of integers; for bools it is `not`.
 * @example nd.bitwiseInvert(new Uint8Array([0, 15])) // => [255, 240]
 */
export const bitwiseInvert = unary('bitwiseInvert', 'same');

/**
 * Another name for `bitwiseInvert`.
 * @example nd.invert([true, false]) // => [false, true]
 */
export const invert = bitwiseInvert;

/**
 * Another name for `bitwiseInvert`.
 * @example nd.bitwiseNot(new Int8Array([5])) // => [-6]
 */
export const bitwiseNot = bitwiseInvert;
