// Indices that select a view: integers, slices, new axes and the ellipsis.

import { fail, show } from '../../core/errors.js';
import type { View } from '../../core/view.js';
import { wrapIndex } from '../arguments.js';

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

/** The first index and the length of a slice of an axis, whose ends are clipped as in Python. */
export function resolveSlice({ start, stop, step }: Slice, size: number): [number, number] {
  const [low, high] = step > 0 ? [0, size] : [-1, size - 1];
  const clip = (end: number): number => Math.min(Math.max(end < 0 ? end + size : end, low), high);
  const first = clip(start ?? (step > 0 ? -Infinity : Infinity));
  const span = (clip(stop ?? (step > 0 ? Infinity : -Infinity)) - first) * Math.sign(step);
  return [first, span > 0 ? Math.floor((span - 1) / Math.abs(step)) + 1 : 0];
}

export function selectBasic(view: View, indices: readonly BasicIndex[]): View {
  const consumed = indices.filter((index) => index !== null && index !== '...').length;
  if (consumed > view.rank) fail('ERR_ND_INDEX', `${consumed} indices for rank ${view.rank}`);
  if (indices.indexOf('...') !== indices.lastIndexOf('...')) {
    fail('ERR_ND_INDEX', "an index may have only one '...'");
  }
  const shape: number[] = [];
  const strides: number[] = [];
  let skip = 0;
  let axis = 0;
  const keepAxes = (count: number): void => {
    for (const end = axis + count; axis < end; axis++) {
      shape.push(view.shape[axis]);
      strides.push(view.strides[axis]);
    }
  };
  for (const index of indices) {
    if (index === '...') {
      keepAxes(view.rank - consumed);
    } else if (index === null) {
      shape.push(1);
      strides.push(0);
    } else if (typeof index === 'number') {
      skip += wrapIndex(index, view.shape[axis], axis) * view.strides[axis++];
    } else {
      const [first, length] = resolveSlice(index, view.shape[axis]);
      const stride = view.strides[axis++];
      shape.push(length);
      strides.push(length > 1 ? stride * index.step : stride);
      if (length > 0) skip += first * stride;
    }
  }
  keepAxes(view.rank - axis);
  return view.restride(shape, strides, skip);
}
