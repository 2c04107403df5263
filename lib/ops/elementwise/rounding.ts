import { isInexact } from '../../core/dtype.js';
import { type UnaryBody, unary, unaryBody, unchanged } from './unary.js';

function toWholeNumber(name: string): UnaryBody {
  const rounded = unaryBody(name);
  const body: UnaryBody = (x, dtype, out) =>
    (isInexact(dtype) ? rounded : unchanged)(x, dtype, out);
  body.primitive = rounded.primitive;
  return body;
}

/**
 * Rounds down. Integers keep their dtype.
 * @example nd.floor([1.5, -1.5]) // => [1, -2]
 */
export const floor = unary('floor', 'same', toWholeNumber('floor'));

/**
 * Rounds up. Integers keep their dtype.
 * @example nd.ceil([1.5, -1.5]) // => [2, -1]
 */
export const ceil = unary('ceil', 'same', toWholeNumber('ceil'));

/**
 * Rounds toward zero. Integers keep their dtype.
 * @example nd.trunc([1.5, -1.5]) // => [1, -1]
 */
export const trunc = unary('trunc', 'same', toWholeNumber('trunc'));

/**
 * Another name for `trunc`.
 * @example nd.fix(-2.7) // => -2
 */
export const fix = trunc;

/**
 * Rounds to the nearest whole number, and a tie to the even one. The result is a float.
 * @example nd.rint([0.5, 1.5, 2.6]) // => [0, 2, 3]
 */
export const rint = unary('rint', 'float');
