// Which bytes of its storage a view touches.

import type { View } from './view.js';

/** The axes longer than 1, largest stride first. */
export function axesByStride(view: View): number[] {
  return view.shape
    .map((_, axis) => axis)
    .filter((axis) => view.shape[axis] !== 1)
    .sort((a, b) => Math.abs(view.strides[b]) - Math.abs(view.strides[a]));
}

/** Whether the view holds each byte of its storage once. */
export function coversStorage(view: View): boolean {
  const isWhole = view.offset === 0 && view.size * view.dtype.itemSize === view.storage.byteLength;
  return isWhole && view.size > 0 && view.permute(axesByStride(view)).isDense();
}

/** The first byte that a view touches. */
export function lowestByteOf({ shape, strides, offset, size, dtype }: View): number {
  let lowest = offset;
  for (let axis = 0; size > 0 && axis < shape.length; axis++) {
    if (strides[axis] < 0) lowest += (shape[axis] - 1) * strides[axis] * dtype.itemSize;
  }
  return lowest;
}

/** The first byte that a view touches, and the one after its last. */
export function extentOf(view: View): [begin: number, end: number] {
  const begin = lowestByteOf(view);
  if (view.size === 0) return [begin, begin];
  let span = 1;
  for (let axis = 0; axis < view.rank; axis++) {
    span += (view.shape[axis] - 1) * Math.abs(view.strides[axis]);
  }
  return [begin, begin + span * view.dtype.itemSize];
}
