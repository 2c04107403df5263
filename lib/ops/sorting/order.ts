// Sorting the rows of a packed matrix.

import { dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { toRows } from '../../primitives/support/rows.js';
import { reshaped } from '../../primitives/support/views.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';

const SORT = kernel('sort');
export const ARGSORT = kernel('argsort');

export function sortRows(target: View, rows: View, descending = false): void {
  // Complex numbers have no keys to be restored from, so they are fetched by position.
  if (rows.dtype.kind === 'complex') {
    emit(ARGSORT, [allocate(rows.shape, dtypes.int64), target], [rows], [Number(descending)]);
  } else emit(SORT, [target], [rows], [Number(descending)]);
}

/** A flat view's elements in ascending order. */
export function sortedList(list: View): View {
  const sorted = allocate([1, list.size], list.dtype);
  sortRows(sorted, toRows(list, [0]));
  return reshaped(sorted, list.shape);
}

/** The same, and the position that each came from. */
export function orderedList(list: View): { sorted: View; order: View } {
  const sorted = allocate([1, list.size], list.dtype);
  const order = allocate(sorted.shape, dtypes.int64);
  emit(ARGSORT, [order, sorted], [toRows(list, [0])], [0]);
  return { sorted: reshaped(sorted, list.shape), order: reshaped(order, list.shape) };
}
