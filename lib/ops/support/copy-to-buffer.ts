// Copies for the user to keep.

import type { View } from '../../core/view.js';
import { checkByteLength, newBuffer } from '../../memory/block.js';
import { BufferStorage } from '../../memory/storage.js';
import { copyInto } from '../../primitives/support/assign.js';
import { denseView } from '../../runtime/emit.js';

/** A packed copy that fills a new buffer, which may therefore be given to the user. */
export function copyToBuffer(
  source: View,
  create = (byteLength: number): ArrayBufferLike => newBuffer(byteLength, false),
): View {
  const byteLength = source.size * source.dtype.itemSize;
  checkByteLength(byteLength);
  const storage = BufferStorage.adopt(create(byteLength), 0, byteLength);
  return copyInto(denseView(storage, source.shape, source.dtype), source);
}
