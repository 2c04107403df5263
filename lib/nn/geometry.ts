// The arguments that convolution and pooling share.

import { fail, show } from '../core/errors.js';
import { toChoice, toIntegers } from '../ops/support/arguments.js';
import { LAYOUTS, type Layout } from '../primitives/support/layout.js';

/** So that the kernels' products of two such numbers cannot overflow. */
const LARGEST = 2 ** 31 - 1;

export function toLayout(value: unknown): Layout {
  return toChoice(value, 'layout', LAYOUTS, 'NCHW');
}

/**
 * One integer for each of `count` axes, from one for them all or a list. `operands` names the shapes
 * of the op's arrays, for errors.
 */
export function toSizes(
  value: unknown,
  what: string,
  count: number,
  least: number,
  operands: () => string,
): number[] {
  const sizes = toIntegers(value, what);
  if (sizes.length !== 1 && sizes.length !== count) {
    fail('ERR_ND_ARGUMENT', `${what} must be one integer or ${count}, got ${show(sizes)}`);
  }
  const found = (): string => `got ${show(sizes.length > 1 ? sizes : sizes[0])}, for ${operands()}`;
  if (sizes.some((size) => size < least)) {
    fail('ERR_ND_VALUE', `${what} must be at least ${least}, ${found()}`);
  }
  if (sizes.some((size) => size > LARGEST)) {
    fail('ERR_ND_TOO_LARGE', `${what} must be below 2^31, ${found()}`);
  }
  return sizes.length === count ? sizes : new Array(count).fill(sizes[0]);
}
