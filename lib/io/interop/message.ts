// Arrays between threads.

import { types } from 'node:util';
import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { toDType } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import { type ArrayLike, isNDArray, type NDArray } from '../../core/ndarray.js';
import { View } from '../../core/view.js';
import { newSharedBuffer } from '../../memory/buffer.js';
import { fieldsOf, wrap } from '../../memory/scope.js';
import { BufferStorage } from '../../memory/storage.js';
import {
  readOptions,
  toBoolean,
  toCount,
  toIntegers,
  toShape,
} from '../../ops/support/arguments.js';
import { toView } from '../../ops/support/convert.js';
import { copyToBuffer } from '../../ops/support/copy-to-buffer.js';
import { denseView } from '../../runtime/emit.js';
import { op } from '../../runtime/op.js';
import { requireOutside } from '../../runtime/reading.js';
import { borrow } from '../pieces.js';
import { layOut } from './geometry.js';

/** An array in a form that `postMessage` can carry. */
export interface ArrayMessage<D extends DType = DType> {
  /** The type of the elements. */
  readonly dtype: D;
  /** The size of each axis. */
  readonly shape: readonly number[];
  /** The distance between neighbours on each axis, in elements. */
  readonly strides: readonly number[];
  /** The memory that holds the elements. */
  readonly buffer: ArrayBufferLike;
  /** Where the first element lies in `buffer`. */
  readonly byteOffset: number;
  /** False for a read-only view. */
  readonly isWritable: boolean;
}

const FIELDS = ['buffer', 'dtype', 'shape', 'strides', 'byteOffset', 'isWritable'] as const;

/** Disposes `x`, and takes its buffer if nothing else turns out to use it. */
function takeBuffer(x: NDArray, view: View): View {
  const held = borrow(view);
  try {
    x.dispose();
    const isWhole = held.isDense() && held.size * held.dtype.itemSize === held.storage.byteLength;
    if (!isWhole || !held.storage.hasBufferToItself()) return copyToBuffer(held);
    held.storage.expose();
    return new View(held.storage, held.dtype, held.shape, held.strides, held.offset, true);
  } finally {
    held.storage.dispose();
  }
}

/**
 * The two arguments of `postMessage` for an array. An array from `share` is sent as a view of the
 * same memory. Any other is copied once, so that the transfer invalidates nothing; `move: true`
 * disposes `x` and skips the copy if no other array uses its memory.
 * @example const { message, transfer } = nd.toMessage(nd.arange(3));
 * nd.fromMessage(structuredClone(message, { transfer })) // => [0, 1, 2]
 */
export const toMessage = op(
  'toMessage',
  <X extends ArrayLike>(
    x: X,
    options?: {
      /** Whether to dispose `x`, and send its own memory where possible. @default false */
      move?: boolean;
    },
  ): { message: ArrayMessage<DTypeOf<X>>; transfer: ArrayBuffer[] } => {
    requireOutside('vmap', 'it reads values', 'call it on the result');
    const isMoved = toBoolean(readOptions(options, ['move']).move, 'move', false) && isNDArray(x);
    let view = toView(x);
    const { isShared } = view.storage;
    if (!isShared)
      view = isMoved && view.storage.isPrivate ? takeBuffer(x, view) : copyToBuffer(view);
    const { buffer, byteOffset } = view.storage.expose();
    const message = {
      dtype: view.dtype.name as DTypeOf<X>,
      shape: [...view.shape],
      strides: [...view.strides],
      buffer,
      byteOffset: byteOffset + view.offset,
      isWritable: view.isWritable,
    };
    if (isMoved) x.dispose();
    return { message, transfer: isShared ? [] : [buffer as ArrayBuffer] };
  },
);

/**
 * The array in a message from `toMessage`, as a view of the message's buffer.
 * @example nd.fromMessage(nd.toMessage([[1, 2]]).message) // => [[1, 2]]
 */
export const fromMessage = op(
  'fromMessage',
  <D extends DType>(message: ArrayMessage<D>): NDArray<D> => {
    const {
      buffer,
      dtype: name,
      shape,
      strides,
      byteOffset,
      isWritable,
    } = fieldsOf(message, FIELDS);
    if (!types.isAnyArrayBuffer(buffer)) {
      fail('ERR_ND_ARGUMENT', `expected the message from toMessage, got ${show(message)}`);
    }
    const dtype = toDType(name);
    const start = toCount(byteOffset, 'byteOffset');
    // A complex array need only be aligned to its parts.
    const lead = start % dtype.itemSize;
    if (lead % dtype.TypedArray.BYTES_PER_ELEMENT !== 0) {
      fail('ERR_ND_LAYOUT', `byteOffset ${start} is not aligned to ${dtype.name}`);
    }
    const size = Math.max(Math.floor((buffer.byteLength - lead) / dtype.itemSize), 0);
    const flat = denseView(BufferStorage.adopt(buffer, lead, size * dtype.itemSize), [size], dtype);
    const view = layOut(
      flat,
      toShape(shape),
      toIntegers(strides, 'strides'),
      (start - lead) / dtype.itemSize,
    );
    return wrap(toBoolean(isWritable, 'isWritable', true) ? view : view.readOnly());
  },
);

/**
 * A copy on a SharedArrayBuffer. `toMessage` sends it, or any view of it, without copying, and
 * every thread then sees the others' writes.
 * @example const shared = nd.share([1, 2]);
 * nd.fromMessage(structuredClone(nd.toMessage(shared).message)).set(0, 9);
 * shared // => [9, 2]
 */
export const share = op('share', <X extends ArrayLike>(x: X): NDArray<DTypeOf<X>> => {
  requireOutside('vmap', 'it reads values', 'call it on the result');
  return wrap(copyToBuffer(toView(x), newSharedBuffer));
});
