// Indices that select a view: integers, slices, new axes and the ellipsis.

import { fail, show } from '../../core/errors.js';
import { asPlainInteger } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrapIndex } from '../support/arguments.js';

export interface Slice {
  readonly start: number | undefined;
  readonly stop: number | undefined;
  readonly step: number;
}

/** `null` adds an axis. */
export type BasicIndex = number | Slice | null | '...';

const INTEGER = String.raw`\s*(?:([+-]?\d+)\s*)?`;
const SLICE = new RegExp(`^${INTEGER}:${INTEGER}(?::${INTEGER})?$`);
const MAX_REMEMBERED = 512;

function parsePart(part: string, text: string): BasicIndex {
  if (part === '...') return part;
  if (part === 'null' || part === 'None') return null;
  if (/^[+-]?\d+$/.test(part)) return Number(part) + 0;
  const match = SLICE.exec(part);
  if (match === null) {
    fail('ERR_ND_INDEX', `${show(text)} is not an index; write it like '1:-1, ::2, ...'`);
  }
  const [start, stop, step = 1] = match
    .slice(1)
    .map((digits) => (digits ? Number(digits) + 0 : undefined));
  if (step === 0) fail('ERR_ND_INDEX', `the step in ${show(text)} must not be 0`);
  return { start, stop, step };
}

// Loops index with the same few strings, and parsing costs more than making the view.
const remembered = new Map<string, readonly BasicIndex[]>();

/** Python's syntax, with commas between axes. */
export function parseIndex(text: string): readonly BasicIndex[] {
  let indices = remembered.get(text);
  if (indices === undefined) {
    indices = text.split(',').map((part) => parsePart(part.trim(), text));
    if (remembered.size === MAX_REMEMBERED) remembered.clear();
    remembered.set(text, indices);
  }
  return indices;
}

/** One end of a slice of an axis, clipped as in Python. */
function clipEnd(end: number, size: number, step: number): number {
  const from = end < 0 ? end + size : end;
  return step > 0 ? Math.min(Math.max(from, 0), size) : Math.min(Math.max(from, -1), size - 1);
}

/** The first index and the length of a slice of an axis. */
export function resolveSlice({ start, stop, step }: Slice, size: number): [number, number] {
  const first = clipEnd(start ?? (step > 0 ? 0 : size), size, step);
  const end = clipEnd(stop ?? (step > 0 ? size : -size - 1), size, step);
  const span = step > 0 ? end - first : first - end;
  return [first, span > 0 ? Math.floor((span - 1) / Math.abs(step)) + 1 : 0];
}

export function selectBasic(view: View, indices: readonly BasicIndex[]): View {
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
      const [first, length] = resolveSlice(index, view.shape[axis]);
      const stride = view.strides[axis++];
      shape[at] = length;
      strides[at++] = length > 1 ? asPlainInteger(stride * index.step) : stride;
      if (length > 0) skip += first * stride;
    }
  }
  return view.restride(shape, strides, skip);
}
