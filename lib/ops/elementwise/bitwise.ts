import { alias, binary, binaryBody } from './binary.js';

/**
 * Whether both are non-zero.
 * @defaultOf dtype 'bool'
 * @example nd.logicalAnd([1, 1, 0], [2, 0, 0]) // => [true, false, false]
 */
export const logicalAnd = binary('logicalAnd', 'logical', binaryBody('bitwiseAnd'));

/**
 * Whether either is non-zero.
 * @defaultOf dtype 'bool'
 * @example nd.logicalOr([1, 1, 0], [2, 0, 0]) // => [true, true, false]
 */
export const logicalOr = binary('logicalOr', 'logical', binaryBody('bitwiseOr'));

/**
 * Whether exactly one is non-zero.
 * @defaultOf dtype 'bool'
 * @example nd.logicalXor([1, 1, 0], [2, 0, 0]) // => [false, true, false]
 */
export const logicalXor = binary('logicalXor', 'logical', binaryBody('bitwiseXor'));

/**
 * `a & b`, for integers and bools.
 * @example nd.bitwiseAnd(new Uint8Array([12]), 10) // => [8]
 */
export const bitwiseAnd = binary('bitwiseAnd', 'same');

/**
 * `a | b`, for integers and bools.
 * @example nd.bitwiseOr(new Uint8Array([12]), 10) // => [14]
 */
export const bitwiseOr = binary('bitwiseOr', 'same');

/**
 * `a ^ b`, for integers and bools.
 * @example nd.bitwiseXor(new Uint8Array([12]), 10) // => [6]
 */
export const bitwiseXor = binary('bitwiseXor', 'same');

/**
 * `a << b`. A count that is negative or beyond the width shifts every bit out.
 * @example nd.leftShift(new Uint8Array([1, 1]), new Uint8Array([3, 8])) // => [8, 0]
 */
export const leftShift = binary('leftShift', 'numeric');

/**
 * The Array API's name for `leftShift`.
 * @example nd.bitwiseLeftShift(new Uint8Array([1]), 2) // => [4]
 */
export const bitwiseLeftShift = alias('bitwiseLeftShift', leftShift);

/**
 * `a >> b`, keeping the sign. A count that is negative or beyond the width shifts every bit out.
 * @example nd.rightShift(new Int8Array([16, -16]), 2) // => [4, -4]
 */
export const rightShift = binary('rightShift', 'numeric');

/**
 * The Array API's name for `rightShift`.
 * @example nd.bitwiseRightShift(new Uint8Array([4]), 2) // => [1]
 */
export const bitwiseRightShift = alias('bitwiseRightShift', rightShift);

/**
 * Rotates the bits of `a` left by `b`, modulo the width.
 * @example nd.rotateLeft(new Uint8Array([129]), 1) // => [3]
 */
export const rotateLeft = binary('rotateLeft', 'numeric');

/**
 * Rotates the bits of `a` right by `b`, modulo the width.
 * @example nd.rotateRight(new Uint8Array([3]), 1) // => [129]
 */
export const rotateRight = binary('rotateRight', 'numeric');
