// Getting an array's bytes out, a piece at a time.

import { type DTypeInfo, dtypes } from '../core/dtype.js';
import { extentOf } from '../core/extent.js';
import type { Storage } from '../core/storage.js';
import { View } from '../core/view.js';
import { copyInto } from '../primitives/support/assign.js';
import { copyOf } from '../primitives/support/copy.js';
import { PIECE_BYTES, unscopedView } from './stored.js';
import type { Task } from './task.js';

/**
 * A view that keeps the present values, whatever is written later. Dispose its storage when done.
 */
export function borrow(input: View): View {
  input.storage.check();
  const isColumnMajor = input.isDense('F') && !input.isDense();
  const view = input.storage.isPrivate
    ? input
    : copyOf(input, undefined, isColumnMajor ? 'F' : 'C');
  const storage = view.storage.borrow([extentOf(view)]) as Storage;
  return new View(storage, view.dtype, view.shape, view.strides, view.offset, false);
}

/** Views of at most `maxSize` elements that cover `view` in C order. */
export function* slicesOf(view: View, maxSize: number): Generator<View> {
  if (view.size <= maxSize) {
    if (view.size > 0) yield view;
    return;
  }
  const [length] = view.shape;
  const rows = Math.floor(maxSize / (view.size / length));
  for (let start = 0; start < length; start += rows || 1) {
    const slice = view.slice(0, start, Math.min(rows || 1, length - start));
    yield* slicesOf(rows > 0 ? slice : slice.withoutAxes([0]), maxSize);
  }
}

/**
 * Passes the bytes to `use` in C order, as the dtype `storedAs`. A piece is copied only if it cannot
 * be used where it lies.
 */
export function* forEachPiece(
  view: View,
  use: (bytes: Uint8Array) => Task<void>,
  storedAs: DTypeInfo = view.dtype,
): Task<void> {
  // A bool array may hold any non-zero byte for true. Other readers expect 1, which a cast gives.
  const dtype = storedAs === dtypes.bool ? dtypes.uint8 : storedAs;
  // Another thread could change shared bytes between the checksum and the write.
  const { isShared } = view.storage;
  for (const slice of slicesOf(view, PIECE_BYTES / dtype.itemSize)) {
    const isReady = slice.isDense() && slice.dtype === dtype && !isShared;
    const packed = isReady ? slice : copyInto(unscopedView(slice.shape, dtype), slice);
    yield* use(packed.storage.readableBytes(packed.offset, packed.size * dtype.itemSize));
    if (!isReady) packed.storage.dispose();
  }
}
