// Which bytes a scatter changes. Its output is the whole array, but an append by index should not
// count as a write to the rows that a job is reading.

import { extentOf } from '../../core/extent.js';
import { range } from '../../core/shape.js';
import { lengthOf, NO_BYTES, type Span } from '../../core/span.js';
import type { View } from '../../core/view.js';

/** The least and the greatest of packed int64 positions, without those that the kernel refuses. */
function boundsOf(positions: View, size: number): [least: number, most: number] {
  positions.storage.check();
  const bytes = positions.storage.readableBytes(positions.offset, 8 * positions.size);
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let [least, most] = [size, -1];
  for (let at = 0; at < bytes.length; at += 8) {
    const given = words.getInt32(at + 4, true) * 2 ** 32 + words.getUint32(at, true);
    const position = given < 0 ? given + size : given;
    if (position < 0 || position >= size) continue;
    if (position < least) least = position;
    if (position > most) most = position;
  }
  return [least, most];
}

/** The operands are those that native/kernels/indexing/selection.h describes. */
export function scatterSpan(array: View, [, positions, values]: readonly View[]): Span {
  if (array.size === 0 || values.size === 0) return NO_BYTES;
  const whole = extentOf(array);
  const takesLongerThanCopying = 8 * positions.size > array.storage.byteLength;
  // Another thread could change shared positions between this reading and the kernel's.
  if (takesLongerThanCopying || positions.storage.isShared) return whole;

  const indexedAxes = range(array.rank - values.rank);
  const { itemSize } = array.dtype;
  const slice = extentOf(array.withoutAxes(indexedAxes));
  const isOneAxis = indexedAxes.length === 1;
  const start = isOneAxis ? slice[0] : whole[0];
  const step = isOneAxis ? array.strides[0] * itemSize : itemSize;
  const size = isOneAxis ? array.shape[0] : (lengthOf(whole) - lengthOf(slice)) / itemSize + 1;
  const [least, most] = boundsOf(positions, size);
  if (least > most) return NO_BYTES;
  const [a, b] = [start + least * step, start + most * step];
  return [Math.min(a, b), Math.max(a, b) + lengthOf(slice)];
}
