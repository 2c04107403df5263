// Reading and writing one element. A native call would cost several times the rest of the op.

import type { View } from '../../core/view.js';
import { allocate, seam } from '../../runtime/emit.js';
import { wrapIndex } from '../support/arguments.js';

const RANK_0: readonly number[] = [];

/**
 * The bytes from the start of the storage to the element that the first `count` arguments name, if
 * they are an integer for each axis and nothing is being recorded.
 */
export function offsetOfElement(
  view: View,
  args: readonly unknown[],
  count: number,
): number | undefined {
  if (count !== view.shape.length || seam.recorder !== undefined) return undefined;
  for (let axis = 0; axis < count; axis++) if (!Number.isInteger(args[axis])) return undefined;
  let skip = 0;
  for (let axis = 0; axis < count; axis++) {
    skip += wrapIndex(args[axis] as number, view.shape[axis], axis) * view.strides[axis];
  }
  return view.offset + skip * view.dtype.itemSize;
}

/** Copies bytes, since a trip through a JavaScript number could change a NaN. */
export function copyOfElement({ storage, dtype }: View, offset: number): View {
  const element = allocate(RANK_0, dtype);
  element.storage.copyFrom(storage, offset);
  return element;
}

export function setElement({ storage, dtype }: View, offset: number, value: number | bigint): void {
  storage.write(offset, dtype, value);
}
