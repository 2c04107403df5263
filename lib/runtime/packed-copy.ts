import { denseStrides } from '../core/shape.js';
import { View } from '../core/view.js';
import { BufferStorage } from '../memory/storage.js';
import { runEagerly } from './eager.js';
import { COPY_KERNEL } from './kernel.js';

/** Copies the elements now, even inside a recording. The caller holds the storage's reference. */
export function packedCopy(source: View): View {
  const { shape, dtype, size } = source;
  const storage = BufferStorage.take(size * dtype.itemSize);
  const copy = new View(storage, dtype, shape, denseStrides(shape), 0, true, size);
  runEagerly(COPY_KERNEL, [copy], [source]);
  return copy;
}
