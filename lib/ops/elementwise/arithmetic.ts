import { broadcastPair } from '../../core/shape.js';
import { FILL } from '../../primitives/support/copy.js';
import { operandView } from '../support/operands.js';
import { resultOf, toOut } from '../support/output.js';
import { binary, binaryBody, swapped } from './binary.js';

/**
 * `a + b`. Integers wrap; for bools it is `or`.
 * @example nd.add([[1], [2]], [10, 20]) // => [[11, 21], [12, 22]]
 */
export const add = binary('add', 'same');

/**
 * `a - b`.
 * @example nd.subtract([5, 7], 2) // => [3, 5]
 */
export const subtract = binary('subtract', 'noBool');

/**
 * `b - a`.
 * @example nd.reverseSubtract([1, 2], 10) // => [9, 8]
 */
export const reverseSubtract = binary('reverseSubtract', 'noBool', swapped(binaryBody('subtract')));

/**
 * `a * b`. Integers wrap; for bools it is `and`.
 * @example nd.multiply(new Uint8Array([1, 3]), 0.5) // => [0.5, 1.5]
 */
export const multiply = binary('multiply', 'same');

/**
 * `(a - b)²`.
 * @example nd.squaredDifference([1, 5], 3) // => [4, 4]
 */
export const squaredDifference = binary('squaredDifference', 'noBool');

/**
 * The magnitude of `a` with the sign of `b`.
 * @example nd.copysign([1, -2], [-1, 1]) // => [-1, 2]
 */
export const copysign = binary('copysign', 'float');

/**
 * `b`, broadcast against `a` and in their common dtype.
 * @example nd.assign([[0, 0], [0, 0]], [1, 2]) // => [[1, 2], [1, 2]]
 */
export const assign = binary('assign', 'same', (a, b, dtype, out) => {
  const source = operandView(b, dtype);
  const shape = broadcastPair(operandView(a, dtype).shape, source.shape);
  return resultOf(out, FILL([source], { shape, dtype }, toOut(out)));
});
