// The members of `nd.quantized`.

import { quantizedMatmul } from './quantized-matmul.js';
import { arithmetic, comparison } from './quantized-ops.js';

/**
 * `a + b`, quantized as `options` says. An operand stands for the `dequantize` of its `values`.
 * @defaultOf dtype That of `a.values`
 * @example const a = { values: new Int8Array([2, 6]), scale: 0.5 };
 * const b = { values: new Uint8Array([12]), scale: 1.5, zeroPoint: 10 };
 * nd.quantized.add(a, b, { scale: 0.5 }) // => [8, 12]
 */
export const add = arithmetic('add');

/**
 * `a - b`, quantized as `options` says. An operand stands for the `dequantize` of its `values`.
 * @defaultOf dtype That of `a.values`
 * @example const a = { values: new Int8Array([2, 6]), scale: 0.5 };
 * const b = { values: new Uint8Array([12]), scale: 1.5, zeroPoint: 10 };
 * nd.quantized.subtract(a, b, { scale: 0.5 }) // => [-4, 0]
 */
export const subtract = arithmetic('subtract');

/**
 * `a * b`, quantized as `options` says. An operand stands for the `dequantize` of its `values`.
 * @defaultOf dtype That of `a.values`
 * @example const a = { values: new Int8Array([2, 6]), scale: 0.5 };
 * const b = { values: new Uint8Array([12]), scale: 1.5, zeroPoint: 10 };
 * nd.quantized.multiply(a, b, { scale: 0.5 }) // => [6, 18]
 */
export const multiply = arithmetic('multiply');

/**
 * The float32 `matmul` of the numbers that the operands stand for, summed exactly as integers. A list
 * of scales or zero points needs no `axis`: it has one for each row of `a`, or each column of `b`.
 * @example const a = { values: new Int8Array([100, 100]), scale: 0.5 };
 * const b = { values: nd.array([[20, 12], [30, 8]], { dtype: 'uint8' }), scale: [1, 2], zeroPoint: 10 };
 * nd.quantized.matmul(a, b) // => [1500, 0]
 */
export const matmul = quantizedMatmul;

/**
 * `a === b`, of the numbers that the operands stand for.
 * @example const a = { values: new Int8Array([2, 6]), scale: 0.5 };
 * const b = { values: new Uint8Array([12]), scale: 1.5, zeroPoint: 10 };
 * nd.quantized.equal(a, b) // => [false, true]
 */
export const equal = comparison('equal');

/**
 * `a !== b`, of the numbers that the operands stand for.
 * @example const a = { values: new Int8Array([2, 6]), scale: 0.5 };
 * const b = { values: new Uint8Array([12]), scale: 1.5, zeroPoint: 10 };
 * nd.quantized.notEqual(a, b) // => [true, false]
 */
export const notEqual = comparison('notEqual');

/**
 * `a < b`, of the numbers that the operands stand for.
 * @example const a = { values: new Int8Array([2, 6]), scale: 0.5 };
 * const b = { values: new Uint8Array([12]), scale: 1.5, zeroPoint: 10 };
 * nd.quantized.less(a, b) // => [true, false]
 */
export const less = comparison('less');

/**
 * `a <= b`, of the numbers that the operands stand for.
 * @example const a = { values: new Int8Array([2, 6]), scale: 0.5 };
 * const b = { values: new Uint8Array([12]), scale: 1.5, zeroPoint: 10 };
 * nd.quantized.lessEqual(a, b) // => [true, true]
 */
export const lessEqual = comparison('lessEqual');

/**
 * `a > b`, of the numbers that the operands stand for.
 * @example const a = { values: new Int8Array([2, 6]), scale: 0.5 };
 * const b = { values: new Uint8Array([12]), scale: 1.5, zeroPoint: 10 };
 * nd.quantized.greater(a, b) // => [false, false]
 */
export const greater = comparison('greater', 'less');

/**
 * `a >= b`, of the numbers that the operands stand for.
 * @example const a = { values: new Int8Array([2, 6]), scale: 0.5 };
 * const b = { values: new Uint8Array([12]), scale: 1.5, zeroPoint: 10 };
 * nd.quantized.greaterEqual(a, b) // => [false, true]
 */
export const greaterEqual = comparison('greaterEqual', 'lessEqual');
