import { alias, binary, binaryBody, swapped } from './binary.js';

/**
 * `a / b`. Integers give float64.
 * @example nd.divide([1, 3], 2) // => [0.5, 1.5]
 */
export const divide = binary('divide', 'quotient');

/**
 * NumPy's other name for `divide`.
 * @example nd.trueDivide(1, 4) // => 0.25
 */
export const trueDivide = alias('trueDivide', divide);

/**
 * `b / a`.
 * @example nd.reverseDivide([2, 4], 1) // => [0.5, 0.25]
 */
export const reverseDivide = binary('reverseDivide', 'quotient', swapped(binaryBody('divide')));

/**
 * `a / b`, but 0 where `b` is 0.
 * @example nd.divideNoNan([1, 1], [0, 2]) // => [0, 0.5]
 */
export const divideNoNan = binary('divideNoNan', 'quotient');

/**
 * `a / b`, but 0 where `a` is 0.
 * @example nd.xdivy([0, 1], [0, 2]) // => [0, 0.5]
 */
export const xdivy = binary('xdivy', 'quotient');

/**
 * The quotient rounded down. An integer over 0 gives 0.
 * @example nd.floorDivide([7, -7], 2) // => [3, -4]
 */
export const floorDivide = binary('floorDivide', 'numeric');

/**
 * The quotient rounded towards zero. An integer over 0 gives 0.
 * @example nd.truncateDivide([7, -7], 2) // => [3, -3]
 */
export const truncateDivide = binary('truncateDivide', 'numeric');

/**
 * What `floorDivide` leaves, with the sign of `b`.
 * @example nd.remainder([7, -7], 3) // => [1, 2]
 */
export const remainder = binary('remainder', 'numeric');

/**
 * NumPy's other name for `remainder`.
 * @example nd.mod(-1, 5) // => 4
 */
export const mod = alias('mod', remainder);

/**
 * `remainder(b, a)`.
 * @example nd.reverseMod([3, 4], 10) // => [1, 2]
 */
export const reverseMod = binary('reverseMod', 'numeric', swapped(binaryBody('remainder')));

/**
 * What `truncateDivide` leaves, with the sign of `a`, like JavaScript's `%`.
 * @example nd.fmod([7, -7], 3) // => [1, -1]
 */
export const fmod = binary('fmod', 'numeric');
