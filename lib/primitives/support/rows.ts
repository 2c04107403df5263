// Kernels that work along axes take the lanes as the rows of a packed matrix.

import type { DTypeInfo } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { allocate } from '../../runtime/emit.js';
import { copyInto } from './assign.js';
import { densify } from './copy.js';
import { reshaped } from './views.js';

/** The elements in C order as a packed list, copied only if they are not one already. */
export function flat(view: View, dtype: DTypeInfo = view.dtype): View {
  const dense = densify(view, dtype);
  return dense.rank === 1 ? dense : reshaped(dense, [view.size]);
}

/** A packed view as a matrix, whose rows span its last `count` axes. */
function asMatrix(view: View, count: number): View {
  const { shape, rank } = view;
  if (rank === 2 && count === 1) return view;
  let [rows, columns] = [1, 1];
  for (let axis = 0; axis < rank; axis++) {
    if (axis < rank - count) rows *= shape[axis];
    else columns *= shape[axis];
  }
  return view.restride([rows, columns], [columns, 1]);
}

/** One row for each lane along `axes`, copied only if the lanes are not such rows already. */
export function toRows(source: View, axes: readonly number[], dtype = source.dtype): View {
  return asMatrix(densify(source.withAxesLast(axes), dtype), axes.length);
}

/** Fills the lanes of `target` along `axes` from the rows of `dtype` that `write` makes. */
export function writeRows(
  target: View,
  axes: readonly number[],
  write: (rows: View) => void,
  dtype: DTypeInfo = target.dtype,
): View {
  const moved = target.withAxesLast(axes);
  const rows = moved.isDense() && moved.dtype === dtype ? moved : allocate(moved.shape, dtype);
  write(asMatrix(rows, axes.length));
  if (rows !== moved) copyInto(moved, rows);
  return target;
}
