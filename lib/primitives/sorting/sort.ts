import { dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitive } from '../support/define.js';
import { mapRows } from '../support/panels.js';
import { flat } from '../support/rows.js';
import { ARGSORT_KERNEL, type SortAttributes } from './argsort.js';

const KERNEL = kernel<{ descending: boolean }>('sort');

export function sortRows(target: View, rows: View, descending: boolean): void {
  // The kernel sorts integer keys and turns them back into values. Complex numbers have no such
  // keys, so they are fetched by position.
  if (rows.dtype.kind === 'complex') {
    emit(ARGSORT_KERNEL, [allocate(rows.shape, dtypes.int64), target], [rows], { descending });
  } else emit(KERNEL, [target], [rows], { descending });
}

/** Each lane in order. NaN ranks largest, and complex numbers go by real part first. */
export const SORT = primitive<SortAttributes>({
  name: 'sort',
  result: (inputs) => ({ shape: inputs[0].shape, dtype: inputs[0].dtype }),
  lower: (target, inputs, { axis, descending }) =>
    mapRows(target, inputs[0], [axis], (rows, input) => sortRows(rows, input, descending)),
});

/** The elements in ascending order, as a list. */
export function sortedList(x: View): View {
  return SORT([flat(x)], { axis: 0, descending: false });
}
