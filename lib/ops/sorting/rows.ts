// Kernels that work along axes take the lanes as the rows of a packed matrix.

import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { range, type Shape, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate } from '../../runtime/emit.js';
import { toAxis } from '../arguments.js';
import { toView } from '../convert.js';
import { copyInto, densify, reshaped } from '../copy.js';

/** The elements in C order as a packed list, copied only if they are not one already. */
export function flat(view: View, dtype: DTypeInfo = view.dtype): View {
  return reshaped(densify(view, dtype), [view.size]);
}

export function requireList(view: View, what: string): View {
  if (view.rank === 1) return view;
  return fail('ERR_ND_SHAPE', `${what} must have one axis, got shape ${showShape(view.shape)}`);
}

/** The array and the one axis to work along: the last by default, and for `null` a flat copy's. */
export function alongAxis(x: unknown, axis: unknown): [View, number] {
  const source = toView(x);
  return axis === null ? [flat(source), 0] : [source, toAxis(axis ?? -1, source.rank)];
}

function withAxesLast(view: View, axes: readonly number[]): [moved: View, matrix: Shape] {
  const outer = view.rank - axes.length;
  const moved = axes.every((axis, index) => axis === outer + index)
    ? view
    : view.permute([...range(view.rank).filter((axis) => !axes.includes(axis)), ...axes]);
  return [moved, [sizeOf(moved.shape.slice(0, outer)), sizeOf(moved.shape.slice(outer))]];
}

/** One row for each lane along `axes`, copied only if the lanes are not such rows already. */
export function toRows(source: View, axes: readonly number[], dtype = source.dtype): View {
  const [moved, matrix] = withAxesLast(source, axes);
  return reshaped(densify(moved, dtype), matrix);
}

/** Fills the lanes of `target` along `axes` from the rows of `dtype` that `write` makes. */
export function writeRows(
  target: View,
  axes: readonly number[],
  write: (rows: View) => void,
  dtype: DTypeInfo = target.dtype,
): View {
  const [moved, matrix] = withAxesLast(target, axes);
  const rows = moved.isDense() && moved.dtype === dtype ? moved : allocate(moved.shape, dtype);
  write(reshaped(rows, matrix));
  if (rows !== moved) copyInto(moved, rows);
  return target;
}

export function requireReal(dtype: DTypeInfo, what = 'the array'): void {
  if (dtype.kind === 'complex') fail('ERR_ND_DTYPE', `${what} must be real, got ${dtype.name}`);
}

/** The float that a real dtype is computed in: float32 for the half types, float64 for integers. */
export function workingFloat(dtype: DTypeInfo): DTypeInfo {
  requireReal(dtype);
  return dtype.kind === 'float' && dtype.itemSize <= 4 ? dtypes.float32 : dtypes.float64;
}
