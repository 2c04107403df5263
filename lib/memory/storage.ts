import { types } from 'node:util';
import type { Scalar } from '../../types/dtype.js';
import type { DTypeInfo } from '../core/dtype.js';
import { fail } from '../core/errors.js';
import { failDisposed } from '../core/ndarray.js';
import { readElement, writeElement } from '../core/scalar.js';
import type { Exposed, Region, Storage } from '../core/storage.js';
import { takeBlock, takeFixedBlock } from './allocator.js';
import type { Block } from './block.js';
import { newBuffer } from './buffer.js';
import { returnBlock } from './pool.js';

function bytesOf(region: Region, byteLength: number, skip = 0): Uint8Array {
  return new Uint8Array(region.bytes.buffer, region.byteOffset + skip, byteLength);
}

/** The real length, whatever properties the user has given the buffer. */
const byteLengthOf = Object.getOwnPropertyDescriptor(ArrayBuffer.prototype, 'byteLength')?.get as (
  this: unknown,
) => number;

const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;

function failDetached(): never {
  return fail('ERR_ND_DETACHED', "an array's buffer was detached or shrunk");
}

function regionIn(buffer: ArrayBufferLike, byteOffset: number): Region {
  let bytes: DataView;
  try {
    bytes = new DataView(buffer);
  } catch {
    failDetached();
  }
  return { bytes, handle: types.isSharedArrayBuffer(buffer) ? bytes : buffer, byteOffset };
}

/** The size of the widest element. The library's blocks start at multiples of it. */
export const WIDEST_ALIGNMENT = 16;

/** A claim on a storage's present values; see lib/runtime/deferral/loan.ts. */
export interface Lien {
  /** Whether `settle` keeps the whole block, so that the storage must move to be written. */
  readonly isOnWhole: boolean;
  /** Ends the claim, by keeping the values elsewhere. */
  settle(): void;
}

/** Memory that holds values now: a block of the library's, or a buffer that the user can reach. */
export class BufferStorage implements Storage {
  // This has no `declare`, for the reason given at `offset` in lib/core/view.ts.
  readonly byteLength: number;
  declare isPrivate: boolean;
  /** A Block while the storage is private, and undefined once that has gone back to the pool. */
  declare protected region: Region | undefined;
  declare protected references: number;
  declare lien: Lien | undefined;
  /** Whether a write has ever made it move, to leave its old values to a lien. */
  declare hasMovedForLien: boolean;

  /** The caller holds the first reference. */
  constructor(region: Region | undefined, byteLength: number, isPrivate: boolean) {
    this.byteLength = byteLength;
    this.isPrivate = isPrivate;
    this.region = region;
    this.references = 1;
    this.lien = undefined;
    this.hasMovedForLien = false;
  }

  /** Private memory that holds stale bytes. */
  static take(byteLength: number): BufferStorage {
    return new BufferStorage(takeBlock(byteLength), byteLength, true);
  }

  /** The same, for memory that is about to be exposed, or written through `writableBytes`. */
  static takeFixed(byteLength: number): BufferStorage {
    return new BufferStorage(takeFixedBlock(byteLength), byteLength, true);
  }

  static adopt(buffer: ArrayBufferLike, byteOffset: number, byteLength: number): BufferStorage {
    const region = regionIn(buffer, byteOffset);
    if (
      !isCount(byteOffset) ||
      !isCount(byteLength) ||
      byteOffset + byteLength > region.bytes.byteLength
    ) {
      fail('ERR_ND_ARGUMENT', 'the offset and length reach outside the buffer');
    }
    return new BufferStorage(region, byteLength, false);
  }

  get isShared(): boolean {
    if (this.isPrivate) return false;
    const { bytes, handle } = this.forReading();
    return handle === bytes;
  }

  get alignment(): number {
    const start = this.isPrivate ? 0 : this.forReading().byteOffset % WIDEST_ALIGNMENT;
    return start & -start || WIDEST_ALIGNMENT;
  }

  mayOverlap(other: Storage): boolean {
    return other === this || !(this.isPrivate || other.isPrivate);
  }

  hasValues(): boolean {
    if (this.isPrivate) return true;
    const { handle, byteOffset } = this.region as Region;
    // A shared buffer can only grow.
    return this.isShared || byteLengthOf.call(handle) >= byteOffset + this.byteLength;
  }

  check(): void {
    if (!this.hasValues()) failDetached();
  }

  evaluate(): void {
    this.forReading();
  }

  read(at: number, dtype: DTypeInfo): Scalar {
    const { bytes, byteOffset } = this.forReading();
    return readElement(bytes, byteOffset + at, dtype);
  }

  write(at: number, dtype: DTypeInfo, value: Scalar): void {
    const { bytes, byteOffset } = this.forWriting();
    writeElement(bytes, byteOffset + at, dtype, value);
  }

  fill(byte: number): void {
    bytesOf(this.forWriting(), this.byteLength).fill(byte);
  }

  copyFrom(source: Storage, at: number, to = 0, byteLength = this.byteLength): void {
    const target = this.forWriting();
    const from = source.forReading();
    // Making two typed arrays would cost several times as much as moving one element.
    if (byteLength === 8 || byteLength === 4) {
      // Both halves are read first, since two views of one buffer may overlap.
      const read = from.byteOffset + at;
      const written = target.byteOffset + to;
      const first = from.bytes.getInt32(read);
      if (byteLength === 8) target.bytes.setInt32(written + 4, from.bytes.getInt32(read + 4));
      target.bytes.setInt32(written, first);
    } else if (byteLength === 1) {
      target.bytes.setUint8(target.byteOffset + to, from.bytes.getUint8(from.byteOffset + at));
    } else {
      bytesOf(target, byteLength, to).set(bytesOf(from, byteLength, at));
    }
  }

  readableBytes(at: number, byteLength: number): Uint8Array {
    return bytesOf(this.forReading(), byteLength, at);
  }

  writableBytes(at: number, byteLength: number): Uint8Array {
    const region = this.forWriting();
    // The caller may hold the bytes while other ops run, so they must not move.
    if (this.isPrivate) (region as Block).settleDown();
    return bytesOf(region, byteLength, at);
  }

  borrow(): Storage | undefined {
    if (!this.isPrivate) return undefined;
    const block = this.forReading() as Block;
    block.users++;
    return new BufferStorage(block, this.byteLength, true);
  }

  hasBufferToItself(): boolean {
    if (!this.isPrivate) return false;
    const block = this.forReading() as Block;
    return block.users === 1 && block.hasBufferToItself;
  }

  forReading(): Region {
    // A getter among an op's arguments can dispose an array that the op has already accepted.
    return this.region ?? failDisposed();
  }

  /**
   * If the block is borrowed, this storage first moves to a copy, so the borrower sees no change.
   */
  forWriting(): Region {
    const region = this.forReading();
    this.lien?.settle();
    if (!this.isPrivate || (region as Block).users === 1) return region;
    const copy = takeBlock(this.byteLength);
    bytesOf(copy, this.byteLength).set(bytesOf(region, this.byteLength));
    returnBlock(region as Block);
    this.region = copy;
    return copy;
  }

  /** Of two private storages of one size. */
  swapBlocks(other: BufferStorage): void {
    const { region } = this;
    this.region = other.region;
    other.region = region;
  }

  expose(): Exposed {
    if (this.isPrivate) this.leavePool(this.forWriting() as Block);
    const { bytes, byteOffset } = this.forReading();
    return { buffer: bytes.buffer, byteOffset };
  }

  /**
   * The user is about to reach the whole buffer, and must not see the bytes of other arrays. So a
   * piece of a slab moves to a buffer of its own, and a larger block has the bytes around it
   * zeroed.
   */
  private leavePool(block: Block): void {
    block.settleDown();
    if (!block.hasBufferToItself) {
      const own = regionIn(newBuffer(this.byteLength, true), 0);
      bytesOf(own, this.byteLength).set(bytesOf(block, this.byteLength));
      returnBlock(block);
      this.region = own;
    } else {
      new Uint8Array(block.handle)
        .fill(0, 0, block.byteOffset)
        .fill(0, block.byteOffset + this.byteLength);
    }
    this.isPrivate = false;
  }

  retain(): void {
    this.forReading();
    this.references++;
  }

  dispose(): void {
    if (--this.references > 0 || !this.isPrivate) return;
    if (this.region !== undefined) returnBlock(this.region as Block);
    this.region = undefined;
  }
}
