// Copies for the user to keep.

import type { View } from '../../core/view.js';
import { checkByteLength, newBuffer } from '../../memory/buffer.js';
import { copyInto } from '../../primitives/support/assign.js';
import { overBuffer } from '../../primitives/support/constants.js';
import { checkRead } from '../../runtime/reading.js';

/** A packed copy that fills a new buffer, which may therefore be given to the user. */
export function copyToBuffer(
  source: View,
  create = (byteLength: number): ArrayBufferLike => newBuffer(byteLength, false),
): View {
  checkRead(source);
  const byteLength = source.size * source.dtype.itemSize;
  checkByteLength(byteLength);
  return copyInto(overBuffer(create(byteLength), 0, source.shape, source.dtype), source);
}
