import type { BufferHandle } from '../../types/addon.js';
import type { Scalar } from '../../types/dtype.js';
import type { DTypeInfo } from './dtype.js';
import type { Span } from './span.js';

/** Where a storage starts in a buffer that the user can reach. */
export interface Exposed {
  readonly buffer: ArrayBufferLike;
  readonly byteOffset: number;
}

/** Where a storage starts in a buffer, in the form that the addon takes. */
export interface Region {
  /** The whole buffer, which may hold other regions. */
  readonly bytes: DataView;
  readonly handle: BufferHandle;
  readonly byteOffset: number;
}

/**
 * What holds the elements of an array and its views. Ops use only this interface, so a storage need
 * not be memory at all: while a function is traced, it stands for a result that will be computed
 * later. Positions are in bytes.
 */
export interface Storage {
  readonly byteLength: number;
  /** Whether user code has no way to reach the bytes, so that only ops can change them. */
  readonly isPrivate: boolean;
  /** Whether other threads can change the bytes at any time. */
  readonly isShared: boolean;
  /**
   * Whether a write must go through `forWriting`: a job, a save or a deferred result is yet to read
   * some of the bytes as they are now, or a stamp was taken.
   */
  readonly isClaimed: boolean;
  /** A power of two that the start is a multiple of. Unknown for a compiled function's argument. */
  readonly alignment: number | undefined;
  /** False for a result that is only recorded so far, and once the user takes a buffer away. */
  hasValues(): boolean;
  /** Throws if it has no values and never will. */
  check(): void;
  /** Computes the values now, if they have been deferred. Whatever reads them does so too. */
  evaluate(): void;
  /** False only if no write to one can change the other. */
  mayOverlap(other: Storage): boolean;

  read(at: number, dtype: DTypeInfo): Scalar;
  write(at: number, dtype: DTypeInfo, value: Scalar): void;
  /** Sets every byte. */
  fill(byte: number): void;
  /** Copies the bytes of `source` from `at` on: to fill this storage, or that many bytes from `to`. */
  copyFrom(source: Storage, at: number, to?: number, byteLength?: number): void;
  /** The bytes themselves, for files. The result is valid until an op writes to the storage. */
  readableBytes(at: number, byteLength: number): Uint8Array;
  writableBytes(at: number, byteLength: number): Uint8Array;

  /**
   * A second storage that keeps the bytes as they are now, with no copy until one of the two is
   * written. With `spans` it keeps only those bytes, and must read no others, so that a write to the
   * rest copies nothing. Gives undefined unless this one is private. The caller disposes it.
   */
  borrow(spans?: readonly Span[]): Storage | undefined;
  /** An object that stays the same until the storage is written. None unless it is private. */
  stamp(): object | undefined;
  /** Lets the user reach the buffer. The storage is never private again. */
  expose(): Exposed;
  /** Whether `expose` would copy nothing, and give a buffer that no other storage uses. */
  hasBufferToItself(): boolean;

  /** For the code that runs instructions: where the bytes are now. They can move between ops. */
  forReading(): Region;
  /** The same, once nothing has a claim on the bytes from `begin` to `end`. */
  forWriting(begin: number, end: number): Region;

  retain(): void;
  /** Undoes one `retain`; the last lets the memory be reused. */
  dispose(): void;
}
