// Copying between views: the one instruction behind casts, fills and most changes of shape.

import type { DTypeInfo } from '../../core/dtype.js';
import type { Order, Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { checkByteLength, newBuffer } from '../../memory/block.js';
import { BufferStorage } from '../../memory/storage.js';
import { allocate, denseView, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';

const COPY = kernel('copy');

/** Broadcasts and casts `source`, which may overlap `target`. Returns `target`. */
export function copyInto(target: View, source: View): View {
  emit(COPY, [target], [source]);
  return target;
}

export function copyOf(source: View, dtype: DTypeInfo = source.dtype, order?: Order): View {
  return copyInto(allocate(source.shape, dtype, order), source);
}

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

/** `source` itself if it has that dtype. */
export function castTo(source: View, dtype: DTypeInfo): View {
  return source.dtype === dtype ? source : copyOf(source, dtype);
}

/** `source` itself if it has that dtype and is packed in C order. */
export function densify(source: View, dtype: DTypeInfo = source.dtype): View {
  return source.dtype === dtype && source.isDense() ? source : copyOf(source, dtype);
}

/** The elements in C order under a shape of the same size, copied only if no view can do it. */
export function reshaped(source: View, shape: Shape): View {
  return source.reshape(shape) ?? (copyOf(source).reshape(shape) as View);
}
