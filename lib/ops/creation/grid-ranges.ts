// The ranges that `mgrid` and `ogrid` take. Unlike the slices of an index, they may have fractions.

import { fail, show } from '../../core/errors.js';
import { SliceIndex } from '../../core/slice.js';

/** The values `first + i * step`, for each i below `count`. */
export interface GridRange {
  readonly count: number;
  readonly first: number;
  readonly step: number;
}

function failRange(value: unknown): never {
  const forms = "slice(0, 1, 0.25), '0:1:0.25' or '0:1:5j'";
  return fail('ERR_ND_ARGUMENT', `each axis needs a range such as ${forms}, got ${show(value)}`);
}

function stepping(first: number, stop: number, step: number, isOnly: boolean): GridRange {
  const count = Math.max(Math.ceil((stop - first) / step), 0);
  if (![first, stop, step].every(Number.isFinite) || step === 0) {
    fail('ERR_ND_VALUE', `cannot count from ${first} to ${stop} by ${step}`);
  }
  // NumPy hands a lone range to `arange`, whose step is the difference of the first two values.
  return { count, first, step: isOnly && count > 1 ? first + step - first : step };
}

function counting(first: number, stop: number, count: number): GridRange {
  if (!Number.isFinite(stop - first) || !Number.isInteger(count) || count < 0) {
    fail('ERR_ND_VALUE', `cannot put ${count} values from ${first} to ${stop}`);
  }
  return { count, first, step: count > 1 ? (stop - first) / (count - 1) : 0 };
}

function parseRange(text: string, isOnly: boolean): GridRange {
  const parts = text.split(':', 4).map((part) => part.trim());
  const isCounted = parts.length === 3 && parts[2].endsWith('j');
  if (isCounted) parts[2] = parts[2].slice(0, -1);
  const numbers = parts.map((part) => (part === '' ? undefined : Number(part)));
  const [first = 0, stop, third] = numbers;
  if (stop === undefined || parts.length > 3 || numbers.some(Number.isNaN)) failRange(text);
  if (isCounted) return counting(first, stop, third ?? failRange(text));
  return stepping(first, stop, third ?? 1, isOnly);
}

/** `isOnly` says that the grid has no other axis. */
export function toGridRange(value: unknown, isOnly: boolean): GridRange {
  if (typeof value === 'string') return parseRange(value, isOnly);
  if (!(value instanceof SliceIndex) || value.stop === null) failRange(value);
  return stepping(value.start ?? 0, value.stop, value.step ?? 1, isOnly);
}
