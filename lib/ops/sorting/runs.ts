// Groups equal elements by sorting them. The number of groups is read back, so none of it records.

import { dtypes } from '../../core/dtype.js';
import { sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyOf } from '../../primitives/support/copy.js';
import { toRows } from '../../primitives/support/rows.js';
import { reshaped } from '../../primitives/support/views.js';
import { allocate, emit } from '../../runtime/emit.js';
import { KernelFamily, kernel } from '../../runtime/kernel.js';
import { requireEager } from '../../runtime/reading.js';
import { gather, selectSlices } from '../indexing/selection.js';
import { readAt } from '../support/read.js';
import { orderedList, sortedList } from './order.js';

const ARGSORT_RECORDS = kernel('argsortRecords');
const FIND_RUNS = kernel('findRuns');
const LABEL_RUNS = kernel('labelRuns');
const SUBTRACT = new KernelFamily('subtract', 2);

/** Runs of equal slices in a sorted array. */
export interface Runs {
  readonly values: View;
  /** Where each run starts, and then where the last one ends. */
  readonly bounds: View;
}

export interface OrderedRuns extends Runs {
  /** The position that each sorted slice came from. */
  readonly order: View;
}

export function requireEagerSet(): void {
  requireEager('the size of the result depends on values', 'call it outside, or use sort or isin');
}

export function slicesAt(source: View, positions: View, axis = 0): View {
  return gather(selectSlices(source, positions, axis));
}

function startsOf(bounds: View): View {
  return bounds.slice(0, 0, bounds.size - 1);
}

function boundsOf(sorted: View, equalNan: boolean): View {
  const [length, ...slice] = sorted.shape;
  const bounds = allocate([length + 1], dtypes.int64);
  const count = allocate([1], dtypes.int64);
  emit(FIND_RUNS, [bounds, count], [reshaped(sorted, [length, sizeOf(slice)])], [Number(equalNan)]);
  return bounds.slice(0, 0, Number(readAt(count, 0)) + 1);
}

export function runsOfList(list: View, equalNan: boolean): Runs {
  const sorted = sortedList(list);
  const bounds = boundsOf(sorted, equalNan);
  return { values: slicesAt(sorted, startsOf(bounds)), bounds };
}

export function orderedRunsOfList(list: View, equalNan: boolean): OrderedRuns {
  const { sorted, order } = orderedList(list);
  const bounds = boundsOf(sorted, equalNan);
  return { values: slicesAt(sorted, startsOf(bounds)), bounds, order };
}

/** As in NumPy, a slice that holds a NaN equals no other. */
export function orderedRunsAlong(source: View, axis: number): OrderedRuns {
  const records = toRows(source, source.otherAxes([axis]));
  const order = allocate([source.shape[axis]], dtypes.int64);
  emit(ARGSORT_RECORDS, [order], [records]);
  const bounds = boundsOf(slicesAt(records, order), false);
  return { values: slicesAt(source, slicesAt(order, startsOf(bounds)), axis), bounds, order };
}

export function firstIndicesOf({ order, bounds }: OrderedRuns): View {
  return slicesAt(order, startsOf(bounds));
}

export function inverseOf({ order, bounds }: OrderedRuns): View {
  const labels = allocate(order.shape, dtypes.int64);
  emit(LABEL_RUNS, [labels], [order, bounds]);
  return labels;
}

export function countsOf({ bounds }: Runs): View {
  const counts = copyOf(bounds.slice(0, 1, bounds.size - 1));
  emit(SUBTRACT.get(dtypes.int64), [counts], [counts, startsOf(bounds)]);
  return counts;
}
