// Arrays whose values come from JavaScript. To a transform they are inputs with no history.

import type { Scalar } from '../../../types/dtype.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { type Shape, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { BufferStorage } from '../../memory/storage.js';
import { allocateConstant, denseView } from '../../runtime/emit.js';

const RANK_0: Shape = [];

/** A rank-0 constant, to be used as an input. */
export function scalarView(value: Scalar, dtype: DTypeInfo): View {
  const view = allocateConstant(RANK_0, dtype);
  view.storage.write(0, dtype, value);
  return view;
}

/** A packed constant, every element of which the caller must write before an op reads it. */
export function blankConstant(shape: Shape, dtype: DTypeInfo): View {
  return allocateConstant(shape, dtype);
}

/** A packed array in a buffer that the user can reach. */
export function overBuffer(
  buffer: ArrayBufferLike,
  byteOffset: number,
  shape: Shape,
  dtype: DTypeInfo,
): View {
  const storage = BufferStorage.adopt(buffer, byteOffset, sizeOf(shape) * dtype.itemSize);
  return denseView(storage, shape, dtype);
}
