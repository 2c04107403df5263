import { unary } from '../elementwise/unary.js';

/**
 * The number of 1 bits in the absolute value of `x`, as uint8, for integers and bools.
 * @defaultOf dtype 'uint8'
 * @example nd.bitwiseCount(new Int16Array([0, 7, -7, 1023])) // => [0, 3, 3, 10]
 */
export const bitwiseCount = unary('bitwiseCount', 'count');
