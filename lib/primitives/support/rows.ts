// A lane is the elements along the axes that an op works on. Kernels take the lanes as the rows of a
// packed matrix, and lowerings get them into that form here. Of these, an op may use only `flat`.

import type { DTypeInfo } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { allocate } from '../../runtime/emit.js';
import { copyInto } from './assign.js';
import { scalarView } from './constants.js';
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
  let rows = 1;
  let columns = 1;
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

/**
 * `source`, unless its lanes along `axes` are empty. Then each lane has the one element `filler`,
 * for a kernel that cannot take empty rows.
 */
export function withFilledLanes(
  source: View,
  axes: readonly number[],
  filler: number,
  dtype: DTypeInfo,
): View {
  const { shape, size } = source;
  if (size > 0 || axes.every((axis) => shape[axis] > 0)) return source;
  return scalarView(filler, dtype).broadcastTo(
    shape.map((n, axis) => (axes.includes(axis) ? 1 : n)),
  );
}

/** Where a kernel that needs packed memory of `dtype` can write what is meant for `target`. */
function packedFor(target: View, dtype: DTypeInfo): View {
  return target.dtype === dtype && target.isDense() ? target : allocate(target.shape, dtype);
}

/** Fills `target` from a packed array of `dtype` that `write` fills: itself, if it is one. */
export function writePacked(
  target: View,
  write: (packed: View) => void,
  dtype: DTypeInfo = target.dtype,
): void {
  const packed = packedFor(target, dtype);
  write(packed);
  if (packed !== target) copyInto(target, packed);
}

/** Fills the lanes of `target` along `axes` from the rows of `dtype` that `write` fills. */
export function writeRows(
  target: View,
  axes: readonly number[],
  write: (rows: View) => void,
  dtype: DTypeInfo = target.dtype,
): void {
  const moved = target.withAxesLast(axes);
  const packed = packedFor(moved, dtype);
  write(asMatrix(packed, axes.length));
  if (packed !== moved) copyInto(moved, packed);
}
