import type { DTypeInfo } from '../../core/dtype.js';
import { type Order, type Shape, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { takeZeroedBlock } from '../../memory/allocator.js';
import { BufferStorage } from '../../memory/storage.js';
import { allocate, denseView } from '../../runtime/emit.js';
import { copyInto } from '../support/assign.js';
import { scalarView } from '../support/constants.js';
import { primitive } from '../support/define.js';
import type { ArrayType } from '../support/primitive.js';

/** From this size, pages that the system zeroes when first touched beat filling pooled memory. */
const LAZY_ZEROS_BYTES = 2 ** 25;

/** Up to this size, a native call costs more than the filling. */
const FEW_ZEROS_BYTES = 2 ** 14;

const NO_INPUTS: readonly View[] = [];

/** An array of zeros. `mayBeLazy` lets the system zero each page when it is first touched. */
const ZEROS = primitive<ArrayType & { mayBeLazy: boolean }>({
  name: 'zeros',
  result: (_, type) => type,
  lower: (target) => copyInto(target, scalarView(0, target.dtype)),
  shortcut(_, { shape, dtype, order, mayBeLazy }, out) {
    if (out !== undefined) return undefined;
    const byteLength = sizeOf(shape) * dtype.itemSize;
    if (byteLength <= FEW_ZEROS_BYTES) {
      const zeros = allocate(shape, dtype, order);
      zeros.storage.fill(0);
      return zeros;
    }
    if (byteLength < LAZY_ZEROS_BYTES || !mayBeLazy) return undefined;
    const storage = new BufferStorage(takeZeroedBlock(byteLength), byteLength, true);
    return denseView(storage, shape, dtype, order);
  },
});

export function zerosView(shape: Shape, dtype: DTypeInfo, order?: Order): View {
  return ZEROS(NO_INPUTS, { shape, dtype, order, mayBeLazy: true });
}

/** For a result that is about to have all its pages touched anyway. */
export function writtenZerosView(shape: Shape, dtype: DTypeInfo, order?: Order): View {
  return ZEROS(NO_INPUTS, { shape, dtype, order, mayBeLazy: false });
}
