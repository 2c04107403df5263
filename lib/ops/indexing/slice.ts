import { errorIn, fail, show } from '../../core/errors.js';
import { isNDArray, type NDArray, viewOf } from '../../core/ndarray.js';
import { type Slice, SliceIndex } from '../../core/slice.js';
import type { Slice as Bounds } from '../../primitives/indexing/basic-index.js';
import { namingErrors } from '../../runtime/op.js';
import { toInteger } from '../support/arguments.js';
import { readValues } from '../support/read.js';

/** A number, a bigint or an array of one element. `null` leaves it open. */
export type SliceBound = number | bigint | NDArray | null | undefined;

function readBound(value: unknown, what: string): number {
  const isElement = isNDArray(value) && value.size === 1;
  const element = isElement ? readValues(viewOf(value))[0] : value;
  if (typeof element === 'number' || typeof element === 'bigint') return Number(element);
  const expected = 'a number, a bigint, an array of one number, or null';
  return fail('ERR_ND_ARGUMENT', `${what} must be ${expected}, got ${show(value)}`);
}

function toBound(value: unknown, what: string): number | null {
  if (typeof value === 'number') return value;
  if (value === null || value === undefined) return null;
  return namingErrors('slice', () => readBound(value, what));
}

/**
 * The index `start:stop:step`, for bounds that are computed. It is quicker than building a string.
 * @example nd.arange(6).get(nd.slice(1, 4)) // => [1, 2, 3]
 * nd.arange(6).get(nd.slice(4, null)) // => [4, 5]
 * nd.arange(6).get(nd.slice(null, null, -2)) // => [5, 3, 1]
 */
export function slice(start: SliceBound, stop: SliceBound, step?: SliceBound): Slice;
export function slice(...bounds: SliceBound[]): Slice {
  // Python's slice(3) ends at 3, and JavaScript's starts there, so neither is guessed.
  if (bounds.length < 2 || bounds.length > 3) {
    const mend = 'write slice(n, null) to start at n, or slice(null, n) to stop there';
    throw errorIn('slice', 'ERR_ND_ARGUMENT', `takes a start, a stop and perhaps a step; ${mend}`);
  }
  const step = bounds.length > 2 ? toBound(bounds[2], 'step') : null;
  return new SliceIndex(toBound(bounds[0], 'start'), toBound(bounds[1], 'stop'), step);
}

/** @internal */
export function boundsOf({ start, stop, step }: Slice): Bounds {
  if (step === 0) fail('ERR_ND_INDEX', "a slice's step must not be 0");
  return {
    start: start === null ? undefined : toInteger(start, "a slice's start"),
    stop: stop === null ? undefined : toInteger(stop, "a slice's stop"),
    step: step === null ? 1 : toInteger(step, "a slice's step"),
  };
}
