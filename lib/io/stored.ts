// An array in a file, as every format describes it.

import type { DTypeInfo } from '../core/dtype.js';
import { type ErrorCode, show } from '../core/errors.js';
import { denseStrides, MAX_RANK, type Order, type Shape, sizeOf } from '../core/shape.js';
import { View } from '../core/view.js';
import { BufferStorage } from '../memory/storage.js';
import type { Float8 } from './float8.js';
import { failFormat, type Source } from './source.js';
import type { Task } from './task.js';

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
  /** Set if each element is stored as one byte, which is widened to `dtype`. */
  readonly float8?: Float8 | undefined;
}

export interface LoadableHeader extends Header {
  readonly dtype: DTypeInfo;
}

export function isLoadable(header: Header): header is LoadableHeader {
  return typeof header.dtype !== 'string';
}

export function storedItemSize({ dtype, float8 }: LoadableHeader): number {
  return float8 === undefined ? dtype.itemSize : 1;
}

/** The bytes of an array's elements, as they are stored. Position 0 is that of the first. */
export interface Elements extends Pick<Source, 'readInto'> {
  /** If the format has a checksum, reads whatever that still lacks, and throws if it is wrong. */
  verify(): Task<void>;
  close(): void;
}

export function elementsAt(source: Source, start: number): Elements {
  return {
    readInto: (target, position) => source.readInto(target, start + position),
    *verify() {},
    close() {},
  };
}

export interface StoredArray {
  /** Whether reaching an element means inflating all that come before it. */
  readonly isDeflated?: boolean;
  describe(): Task<Header>;
  /** Only after `describe` has found it loadable. The caller closes the result. */
  open(): Task<Elements>;
}

/** An array whose header has been read, and whose elements lie in `source` from `start` on. */
export function plainArray(header: Header, source: Source, start: number): StoredArray {
  return {
    // biome-ignore lint/correctness/useYield: the header is already read
    *describe() {
      return header;
    },
    // biome-ignore lint/correctness/useYield: the file is already open
    *open() {
      return elementsAt(source, start);
    },
  };
}

export interface Contents {
  readonly arrays: Map<string, StoredArray>;
  readonly metadata: Record<string, string>;
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** Whether every position in an array of this shape is an exact number. */
export function isCountable(shape: Shape): boolean {
  return isCount(shape.reduce((size, length) => size * (length || 1), 1));
}

export function toStoredShape(shape: unknown, label: string): Shape {
  if (!Array.isArray(shape) || !shape.every(isCount)) {
    failFormat(`${label} has the invalid shape ${show(shape)}`);
  }
  if (shape.length > MAX_RANK) {
    failFormat(`${label} has rank ${shape.length}, above the limit of ${MAX_RANK}`);
  }
  if (!isCountable(shape)) {
    failFormat(`${label} has shape ${show(shape)}, with more than 2^53 elements`);
  }
  return shape;
}

export function byteLengthOf(shape: Shape, dtype: DTypeInfo): number {
  return shape.reduce((size, length) => size * length, dtype.itemSize);
}

export function checkDataLength(header: Header, available: number, label: string): void {
  if (!isLoadable(header)) return;
  const { shape, dtype, float8, storedAs } = header;
  const needed = sizeOf(shape) * storedItemSize(header);
  if (needed === available) return;
  const fault = needed > available ? 'is truncated' : 'has surplus data';
  const claim = `${float8 ? storedAs : dtype.name} of shape ${show(shape)} takes ${needed} bytes`;
  failFormat(`${label} ${fault}: ${claim}, and there are ${available}`);
}

/** The ways in which `unscopedView` can fail. */
export const LACK_OF_MEMORY: readonly ErrorCode[] = ['ERR_ND_TOO_LARGE', 'ERR_ND_MEMORY'];

/**
 * A new view that no scope will dispose, since it outlives the steps that fill it. The caller
 * disposes its storage.
 */
export function unscopedView(shape: Shape, dtype: DTypeInfo, order?: Order): View {
  const storage = BufferStorage.takeFixed(byteLengthOf(shape, dtype));
  return new View(storage, dtype, shape, denseStrides(shape, order), 0, true);
}
