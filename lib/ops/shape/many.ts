// Ops that take or give any number of arrays.

import { fail, show } from '../../core/errors.js';
import type { View } from '../../core/view.js';
import { fitsHeap } from '../../memory/heap.js';
import { readingUserValues } from '../../memory/scope.js';
import { toView } from '../support/convert.js';

const ALWAYS_FITS = 2 ** 12;
/** Well below the 2^24 entries at which the Set that a scope keeps of its results overflows. */
const MAX_ARRAYS = 2 ** 23;

export function checkArrayCount(count: number, rank: number): void {
  if (count <= ALWAYS_FITS) return;
  const bytes = count * (1024 + 64 * rank);
  if (count > MAX_ARRAYS || !fitsHeap(bytes)) {
    fail('ERR_ND_TOO_LARGE', `${count} arrays do not fit the JavaScript heap`);
  }
}

function readViews(arrays: unknown): View[] {
  if (!Array.isArray(arrays)) {
    fail('ERR_ND_ARGUMENT', `expected a list of arrays, got ${show(arrays)}`);
  }
  const { length } = arrays;
  if (length === 0) fail('ERR_ND_VALUE', 'needs at least one array');
  const views = [toView(arrays[0])];
  checkArrayCount(length, views[0].rank);
  for (let index = 1; index < length; index++) views.push(toView(arrays[index]));
  return views;
}

/** A list of at least one array. */
export function toViews(arrays: unknown): View[] {
  return readingUserValues(readViews, arrays);
}
