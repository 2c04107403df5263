// Groups equal elements by sorting them. The number of groups depends on the values, so nothing here
// can be recorded.

import { dtypes } from '../../core/dtype.js';
import { sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { SUBTRACT } from '../../primitives/elementwise/common.js';
import { takeSlices } from '../../primitives/indexing/gather.js';
import { ARGSORT_RECORDS } from '../../primitives/sorting/argsort.js';
import { FIND_RUNS, LABEL_RUNS } from '../../primitives/sorting/runs.js';
import { sortedList } from '../../primitives/sorting/sort.js';
import { orderedList } from '../../primitives/sorting/top-k.js';
import { densify } from '../../primitives/support/copy.js';
import { reshaped, sliced, withAxesLast } from '../../primitives/support/views.js';
import { requireEager } from '../../runtime/reading.js';
import { readAt } from '../support/read.js';

/** The groups of equal slices in a sorted array. */
export interface Runs {
  /** One slice from each group. */
  readonly values: View;
  /** Where each group starts, and then where the last one ends. */
  readonly bounds: View;
}

export interface OrderedRuns extends Runs {
  /** The position that each sorted slice came from. */
  readonly order: View;
}

export function requireEagerSet(): void {
  requireEager('the size of the result depends on values', 'call it outside, or use sort or isin');
}

function startsOf(bounds: View): View {
  return sliced(bounds, 0, 0, bounds.size - 1);
}

function boundsOf(sorted: View, equalNan: boolean): View {
  const [bounds, count] = FIND_RUNS([sorted], { equalNan });
  return sliced(bounds, 0, 0, Number(readAt(count, 0)) + 1);
}

export function runsOfList(list: View, equalNan: boolean): Runs {
  const sorted = sortedList(list);
  const bounds = boundsOf(sorted, equalNan);
  return { values: takeSlices(sorted, startsOf(bounds), 0), bounds };
}

export function orderedRunsOfList(list: View, equalNan: boolean): OrderedRuns {
  const { sorted, order } = orderedList(list);
  const bounds = boundsOf(sorted, equalNan);
  return { values: takeSlices(sorted, startsOf(bounds), 0), bounds, order };
}

/** As in NumPy, a slice that holds a NaN equals no other. */
export function orderedRunsAlong(source: View, axis: number): OrderedRuns {
  // The slices are read twice, so they are packed once here.
  const slices = densify(withAxesLast(source, source.otherAxes([axis])));
  const records = reshaped(slices, [slices.shape[0], sizeOf(slices.shape.slice(1))]);
  const order = ARGSORT_RECORDS([records], undefined);
  const bounds = boundsOf(takeSlices(records, order, 0), false);
  return { values: takeSlices(source, firstIndicesOf({ order, bounds }), axis), bounds, order };
}

export function firstIndicesOf({ order, bounds }: Omit<OrderedRuns, 'values'>): View {
  return takeSlices(order, startsOf(bounds), 0);
}

export function inverseOf({ order, bounds }: OrderedRuns): View {
  return LABEL_RUNS([order, bounds], undefined);
}

export function countsOf({ bounds }: Runs): View {
  const ends = sliced(bounds, 0, 1, bounds.size - 1);
  return SUBTRACT([ends, startsOf(bounds)], { dtype: dtypes.int64 });
}
