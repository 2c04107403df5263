import { dtypes } from '../../core/dtype.js';
import { withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { primitiveOfSeveral } from '../support/define.js';
import { toRows, writeRows } from '../support/rows.js';
import { ARGSORT_KERNEL } from './argsort.js';

const KERNEL = kernel<{ largest: boolean }>('topK');

/** It is quicker to sort a row of up to this length than to search it. */
const SHORT_ROW = 16;

function findInRows(indices: View, values: View, rows: View, largest: boolean): void {
  const k = values.shape[1];
  const length = rows.shape[1];
  if (rows.dtype.kind === 'complex' || length <= SHORT_ROW || k > length / 2) {
    const order = k === length ? indices : allocate(rows.shape, dtypes.int64);
    emit(ARGSORT_KERNEL, [order, values], [rows], { descending: largest });
    if (order !== indices) copyInto(indices, order.slice(1, 0, k));
  } else emit(KERNEL, [indices, values], [rows], { largest });
}

/**
 * The `k` largest or smallest elements of each lane, best first, and their indices. Ties go to the
 * lower index. `k` is at most the length of a lane.
 */
export const TOP_K = primitiveOfSeveral<{ axis: number; k: number; largest: boolean }>({
  name: 'topK',
  results([source], { axis, k }) {
    const shape = withEntry(source.shape, axis, k);
    return [
      { shape, dtype: source.dtype },
      { shape, dtype: dtypes.int64 },
    ];
  },
  lower: ([values, indices], [source], { axis, largest }) =>
    writeRows(values, [axis], (valueRows) =>
      writeRows(indices, [axis], (indexRows) =>
        findInRows(indexRows, valueRows, toRows(source, [axis]), largest),
      ),
    ),
});

/** A list's elements in ascending order, and the position that each came from. */
export function orderedList(list: View): { sorted: View; order: View } {
  const [sorted, order] = TOP_K([list], { axis: 0, k: list.size, largest: false });
  return { sorted, order };
}
