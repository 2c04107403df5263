// A range of an array's first axis, as the user gives it and as it applies to one array.

import { fail, show } from '../core/errors.js';
import { asPlainInteger, type Shape, withEntry } from '../core/shape.js';
import { toInteger, toList } from '../ops/support/arguments.js';

/** As in a slice, a negative bound counts from the end, and `undefined` is an open end. */
export type Bounds = readonly [start: number | undefined, stop: number | undefined];

/** Rows that an array has: the index of the first, and the shape of them all. */
export interface Rows {
  readonly start: number;
  readonly shape: Shape;
}

export function toBound(value: unknown, what: string): number | undefined {
  return value === undefined || value === null ? undefined : toInteger(value, what);
}

export function toBounds(rows: unknown): Bounds | undefined {
  if (rows === undefined) return undefined;
  const bounds = typeof rows === 'object' ? toList(rows, 'a bound of rows', toBound) : [];
  if (bounds.length !== 2) fail('ERR_ND_ARGUMENT', `rows must be [start, stop], got ${show(rows)}`);
  return [bounds[0], bounds[1]];
}

/** Bounds beyond the array are moved to its ends, as those of a slice are. */
export function rowsWithin(shape: Shape, [start = 0, stop = shape[0]]: Bounds): Rows {
  const clamp = (bound: number): number =>
    bound < 0 ? Math.max(bound + shape[0], 0) : Math.min(bound, shape[0]);
  const count = Math.max(clamp(stop) - clamp(start), 0);
  return { start: clamp(start), shape: withEntry(shape, 0, asPlainInteger(count)) };
}
