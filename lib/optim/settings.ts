// Checks of the numbers that set up an optimiser.

import { fail } from '../core/errors.js';
import { toNumber } from '../ops/support/arguments.js';

/** Without a fallback, the value is required. */
export function toNonNegative(value: unknown, what: string, fallback?: number): number {
  const number = toNumber(value === undefined ? fallback : value, what);
  if (number >= 0 && number < Infinity) return number;
  return fail('ERR_ND_VALUE', `${what} must be finite and not negative, got ${number}`);
}
