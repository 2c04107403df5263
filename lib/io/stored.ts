// An array in a file, and reading it straight into the memory that it will keep.

import type { DTypeInfo } from '../core/dtype.js';
import { show } from '../core/errors.js';
import { denseStrides, MAX_RANK, type Order, type Shape } from '../core/shape.js';
import { View } from '../core/view.js';
import { BufferStorage } from '../memory/storage.js';
import { failFormat, type Reader } from './source.js';
import type { Progress, Task } from './task.js';

/**
 * The most that is read or written at once. It is large enough to hide the cost of a call, and
 * small enough that its checksum blocks the event loop for only a few milliseconds.
 */
export const PIECE_BYTES = 2 ** 23;

export interface Header {
  readonly shape: Shape;
  readonly storedAs: string;
  /** The dtype, or the end of a sentence that says why the array cannot be loaded. */
  readonly dtype: DTypeInfo | string;
  readonly order?: Order;
  readonly isBigEndian?: boolean;
}

export interface StoredArray {
  describe(): Task<Header>;
  /** `use` gets a reader at the first element, and must read them all. */
  open<T>(use: (read: Reader) => Task<T>): Task<T>;
}

export interface Contents {
  readonly arrays: Map<string, StoredArray>;
  readonly metadata: Record<string, string>;
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function toStoredShape(shape: unknown, label: string): Shape {
  if (!Array.isArray(shape) || !shape.every(isCount)) {
    failFormat(`${label} has the invalid shape ${show(shape)}`);
  }
  if (shape.length > MAX_RANK) {
    failFormat(`${label} has rank ${shape.length}, above the limit of ${MAX_RANK}`);
  }
  if (!isCount(shape.reduce((size, length) => size * (length || 1), 1))) {
    failFormat(`${label} has shape ${show(shape)}, with more than 2^53 elements`);
  }
  return shape;
}

export function byteLengthOf(shape: Shape, dtype: DTypeInfo): number {
  return shape.reduce((size, length) => size * length, dtype.itemSize);
}

export function checkDataLength(header: Header, available: number, label: string): void {
  const { shape, dtype } = header;
  if (typeof dtype === 'string') return;
  const needed = byteLengthOf(shape, dtype);
  if (needed === available) return;
  const fault = needed > available ? 'is truncated' : 'has surplus data';
  const claim = `${dtype.name} of shape ${show(shape)} takes ${needed} bytes`;
  failFormat(`${label} ${fault}: ${claim}, and there are ${available}`);
}

function swapBytes(piece: Uint8Array, dtype: DTypeInfo): void {
  const bytes = Buffer.from(piece.buffer, piece.byteOffset, piece.length);
  const width = dtype.TypedArray.BYTES_PER_ELEMENT;
  if (width === 2) bytes.swap16();
  else if (width === 4) bytes.swap32();
  else if (width === 8) bytes.swap64();
}

/**
 * A new view that no scope will dispose, since it outlives the steps that fill it. The caller
 * disposes its storage.
 */
export function unscopedView(shape: Shape, dtype: DTypeInfo, order?: Order): View {
  const storage = BufferStorage.takeFixed(byteLengthOf(shape, dtype));
  return new View(storage, dtype, shape, denseStrides(shape, order), 0, true);
}

export function* fill(view: View, header: Header, read: Reader, progress: Progress): Task<void> {
  const { byteLength } = view.storage;
  for (let at = 0; at < byteLength; at += PIECE_BYTES) {
    const piece = view.storage.writableBytes(at, Math.min(PIECE_BYTES, byteLength - at));
    yield* read(piece);
    if (header.isBigEndian) swapBytes(piece, view.dtype);
    yield* progress.advance(piece.length);
  }
}
