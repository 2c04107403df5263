// A filter's kernel takes a real matrix of any strides, with a row for each channel: each lane along
// the axis of time. Lowerings get their arrays into that form here.

import { sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { toRows, writeRows } from '../support/rows.js';

function viewOfChannels(x: View, axis: number): View | undefined {
  const count = sizeOf(x.shape.toSpliced(axis, 1));
  return x.withAxesLast([axis]).reshape([count, x.shape[axis]]);
}

/** A copy only if the channels are not evenly spaced. */
export function toChannels(x: View, axis: number): View {
  return viewOfChannels(x, axis) ?? toRows(x, [axis]);
}

export function writeChannels(target: View, axis: number, write: (channels: View) => void): void {
  const channels = viewOfChannels(target, axis);
  if (channels === undefined) writeRows(target, [axis], write);
  else write(channels);
}

/**
 * Real coefficients filter the two parts of a complex signal separately. `body` gets a function
 * that picks the current part of an array.
 */
export function forEachPart(target: View, body: (partOf: (x: View) => View) => void): void {
  if (target.dtype.kind !== 'complex') body((x) => x);
  else for (const index of [0, 1] as const) body((x) => x.part(index));
}
