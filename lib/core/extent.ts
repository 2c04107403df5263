// Which bytes of its storage a view touches.

import { dtypes } from './dtype.js';
import { sameShape, withEntry } from './shape.js';
import { View } from './view.js';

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
  if (!isWhole || view.size === 0) return false;
  return view.isDense() || view.permute(axesByStride(view)).isDense();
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

export function sameLayout(a: View, b: View): boolean {
  if (!sameShape(a.shape, b.shape)) return false;
  for (let axis = 0; axis < a.shape.length; axis++) {
    if (a.shape[axis] !== 1 && a.strides[axis] !== b.strides[axis]) return false;
  }
  return true;
}

/** Whether they would show the same elements of one storage. */
export function isSameView(a: View, b: View): boolean {
  return a === b || (a.dtype === b.dtype && a.offset === b.offset && sameLayout(a, b));
}

/**
 * Views of all the bytes in its storage that a view does not touch. Nothing unless the view is a box
 * with packed rows, as a slice of a packed array is.
 */
export function gapsAround(view: View): View[] | undefined {
  const { storage, dtype } = view;
  const gaps: View[] = [];
  const add = (shape: number[], strides: number[], offset: number): void => {
    if (shape.at(-1) !== 0)
      gaps.push(new View(storage, dtypes.uint8, shape, strides, offset, true));
  };
  const axes = axesByStride(view);
  const shape = axes.map((axis) => view.shape[axis]);
  const strides = axes.map((axis) => view.strides[axis] * dtype.itemSize);
  // From the innermost axis out, `span` is the extent of one item along the axis.
  let span = dtype.itemSize;
  for (let at = axes.length - 1; at >= 0; at--) {
    const gap = strides[at] - span;
    if (gap < 0 || (gap > 0 && at === axes.length - 1)) return undefined;
    add(
      [...shape.slice(0, at), shape[at] - 1, gap],
      [...strides.slice(0, at + 1), 1],
      view.offset + span,
    );
    span += (shape[at] - 1) * strides[at];
  }
  add([view.offset], [1], 0);
  add([storage.byteLength - view.offset - span], [1], view.offset + span);
  return gaps;
}

/** Cuts each broadcast axis to size 1, so that no element is there twice. */
export function withoutRepeats(view: View): View {
  const { shape, strides } = view;
  for (let axis = 0; axis < shape.length; axis++) {
    if (strides[axis] === 0 && shape[axis] > 1) {
      return withoutRepeats(view.restride(withEntry(shape, axis, 1), strides));
    }
  }
  return view;
}
