// Indices that select a view: integers, slices, new axes and the ellipsis.

import { fail } from '../../core/errors.js';
import { asPlainInteger, wrapIndex } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { viewPrimitive } from '../support/define.js';

export interface Slice {
  readonly start: number | undefined;
  readonly stop: number | undefined;
  readonly step: number;
}

/** `null` adds an axis. */
export type BasicIndex = number | Slice | null | '...';

/** One end of a slice of an axis, clipped as in Python. */
function clipEnd(end: number, size: number, step: number): number {
  const from = end < 0 ? end + size : end;
  return step > 0 ? Math.min(Math.max(from, 0), size) : Math.min(Math.max(from, -1), size - 1);
}

function firstOf({ start, step }: Slice, size: number): number {
  if (start === undefined) return step > 0 ? 0 : size - 1;
  return clipEnd(start, size, step);
}

function lengthOf({ stop, step }: Slice, size: number, first: number): number {
  const end = stop === undefined ? (step > 0 ? size : -1) : clipEnd(stop, size, step);
  const span = step > 0 ? end - first : first - end;
  if (span <= 0) return 0;
  return step === 1 ? span : Math.floor((span - 1) / Math.abs(step)) + 1;
}

/** The first index and the length of a slice of an axis. */
export function resolveSlice(slice: Slice, size: number): [number, number] {
  const first = firstOf(slice, size);
  return [first, lengthOf(slice, size, first)];
}

type BasicIndices = { indices: readonly BasicIndex[] };

function indexedView(view: View, { indices }: BasicIndices): View {
  let consumed = 0;
  let ellipses = 0;
  let rank = view.rank;
  for (let each = 0; each < indices.length; each++) {
    const index = indices[each];
    if (index === null) rank++;
    else if (typeof index === 'string') ellipses++;
    else consumed++;
    if (typeof index === 'number') rank--;
  }
  if (consumed > view.rank) fail('ERR_ND_INDEX', `${consumed} indices for rank ${view.rank}`);
  if (ellipses > 1) fail('ERR_ND_INDEX', "an index may have only one '...'");

  const shape: number[] = new Array(rank);
  const strides: number[] = new Array(rank);
  let skip = 0;
  let axis = 0;
  let at = 0;
  // Without an ellipsis, one is understood at the end.
  for (let each = 0; each <= indices.length - ellipses; each++) {
    const index = each < indices.length ? indices[each] : '...';
    if (typeof index === 'number') {
      skip += wrapIndex(index, view.shape[axis], axis) * view.strides[axis++];
    } else if (typeof index === 'string') {
      for (const end = axis + view.rank - consumed; axis < end; axis++, at++) {
        shape[at] = view.shape[axis];
        strides[at] = view.strides[axis];
      }
    } else if (index === null) {
      shape[at] = 1;
      strides[at++] = 0;
    } else {
      const first = firstOf(index, view.shape[axis]);
      const length = lengthOf(index, view.shape[axis], first);
      const stride = view.strides[axis++];
      shape[at] = length;
      strides[at++] = length > 1 && index.step !== 1 ? asPlainInteger(stride * index.step) : stride;
      if (length > 0) skip += first * stride;
    }
  }
  return view.restride(shape, strides, skip);
}

const BASIC_INDEX = viewPrimitive<BasicIndices>({ name: 'basicIndex', lower: indexedView });

/** The view that NumPy gives for these indices. */
export function selectBasic(x: View, indices: readonly BasicIndex[]): View {
  return BASIC_INDEX(x, { indices });
}
