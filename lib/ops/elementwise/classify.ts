import { isInexact } from '../../core/dtype.js';
import { always, type UnaryBody, type UnaryOp, unary, unaryBody } from './unary.js';

/** A test with the same answer for every integer, which therefore need not be read. */
function classifier(name: string, ofIntegers: boolean): UnaryOp<'test'> {
  const test = unaryBody(name);
  const known = always(ofIntegers);
  const body: UnaryBody = (x, dtype, out) => (isInexact(x.dtype) ? test : known)(x, dtype, out);
  return unary(name, 'test', Object.assign(body, { primitive: test.primitive }));
}

/**
 * Whether `x`, or either of its parts, is NaN.
 * @defaultOf dtype 'bool'
 * @example nd.isnan([1, NaN]) // => [false, true]
 */
export const isnan = classifier('isnan', false);

/**
 * Whether `x`, or either of its parts, is infinite.
 * @defaultOf dtype 'bool'
 * @example nd.isinf([1, -Infinity, NaN]) // => [false, true, false]
 */
export const isinf = classifier('isinf', false);

/**
 * Whether `x` is neither infinite nor NaN.
 * @defaultOf dtype 'bool'
 * @example nd.isfinite([1, Infinity, NaN]) // => [true, false, false]
 */
export const isfinite = classifier('isfinite', true);

/**
 * Whether a real `x` is `Infinity`.
 * @defaultOf dtype 'bool'
 * @example nd.isposinf([Infinity, -Infinity]) // => [true, false]
 */
export const isposinf = classifier('isposinf', false);

/**
 * Whether a real `x` is `-Infinity`.
 * @defaultOf dtype 'bool'
 * @example nd.isneginf([Infinity, -Infinity]) // => [false, true]
 */
export const isneginf = classifier('isneginf', false);

/**
 * Whether the sign bit of a real `x` is set.
 * @defaultOf dtype 'bool'
 * @example nd.signbit([-1, -0, 0]) // => [true, true, false]
 */
export const signbit = unary('signbit', 'test');
