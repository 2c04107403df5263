// Arrays whose values come from JavaScript. To a transform they are inputs with no history.

import type { Scalar } from '../../../types/dtype.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { type Shape, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { BufferStorage } from '../../memory/storage.js';
import { allocateConstant, denseView } from '../../runtime/emit.js';
import { type ArrayType, declare } from './primitive.js';
import { perform, stack } from './stack.js';

const RANK_0: Shape = [];

/** It tells a transform that the array was made inside its function. */
const CONSTANT = declare<ArrayType>({
  name: 'constant',
  isView: false,
  fusion: undefined,
  results: (_, type) => [type],
  lower: (_, { shape, dtype }) => [allocateConstant(shape, dtype)],
});

/** A rank-0 constant, to be used as an input. */
export function scalarView(value: Scalar, dtype: DTypeInfo): View {
  const view = blankConstant(RANK_0, dtype);
  view.storage.write(0, dtype, value);
  return view;
}

/** A packed constant, every element of which the caller must write before an op reads it. */
export function blankConstant(shape: Shape, dtype: DTypeInfo): View {
  if (stack.top === undefined) return allocateConstant(shape, dtype);
  return perform({
    primitive: CONSTANT,
    inputs: [],
    attributes: { shape, dtype },
    out: undefined,
  })[0];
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
