// Which bytes of its storage a view touches.

import { dtypes } from './dtype.js';
import { asPlainInteger, sameShape, withEntry } from './shape.js';
import type { Storage } from './storage.js';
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
 * with packed rows, as a slice of a C-ordered array is.
 */
export function gapsAround(view: View): View[] | undefined {
  const { storage, dtype, shape, strides, offset } = view;
  const gaps: View[] = [];
  // From the innermost axis out, `span` is the extent of one item along the axis.
  let span = dtype.itemSize;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (shape[axis] === 1) continue;
    const gap = strides[axis] * dtype.itemSize - span;
    if (gap < 0 || (gap > 0 && span === dtype.itemSize)) return undefined;
    if (gap > 0) {
      const sizes: number[] = new Array(axis + 2);
      const steps: number[] = new Array(axis + 2);
      for (let outer = 0; outer <= axis; outer++) {
        sizes[outer] = outer === axis ? shape[outer] - 1 : shape[outer];
        steps[outer] = strides[outer] * dtype.itemSize;
      }
      sizes[axis + 1] = gap;
      steps[axis + 1] = 1;
      gaps.push(new View(storage, dtypes.uint8, sizes, steps, offset + span, true));
    }
    span += (shape[axis] - 1) * strides[axis] * dtype.itemSize;
  }
  const end = offset + span;
  if (offset > 0) gaps.push(bytesIn(storage, 0, offset));
  if (end < storage.byteLength) gaps.push(bytesIn(storage, end, storage.byteLength));
  return gaps;
}

function bytesIn(storage: Storage, begin: number, end: number): View {
  return new View(storage, dtypes.uint8, [asPlainInteger(end - begin)], [1], begin, true);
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
