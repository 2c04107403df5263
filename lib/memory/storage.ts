import { types } from 'node:util';
import type { Scalar } from '../../types/dtype.js';
import type { DTypeInfo } from '../core/dtype.js';
import { fail } from '../core/errors.js';
import { failDisposed } from '../core/ndarray.js';
import { readElement, writeElement } from '../core/scalar.js';
import type { Span } from '../core/span.js';
import type { Exposed, Region, Storage } from '../core/storage.js';
import { takeBlock, takeFixedBlock } from './allocator.js';
import type { Block } from './block.js';
import { Borrowers } from './borrowers.js';
import { newBuffer } from './buffer.js';
import { returnBlock } from './pool.js';
import { type CopyWarning, warnOfCopyOnWrite, warnOfExposedInput } from './warnings.js';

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
  /** Whether `settle` would keep the whole block, so that the storage must move to be written. */
  takesBlockFor(written: Span): boolean;
  /** Ends the claim on those bytes, by keeping their values elsewhere. */
  settle(written: Span): void;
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
  /** While there is one, it counts as a claim, so that no write goes unseen. */
  declare private lastStamp: object | undefined;

  /** The caller holds the first reference. */
  constructor(region: Region | undefined, byteLength: number, isPrivate: boolean) {
    this.byteLength = byteLength;
    this.isPrivate = isPrivate;
    this.region = region;
    this.references = 1;
    this.lien = undefined;
    this.hasMovedForLien = false;
    this.lastStamp = undefined;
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

  get isClaimed(): boolean {
    if (this.lien !== undefined || this.lastStamp !== undefined) return true;
    return this.isPrivate && (this.region as Block | undefined)?.borrowers !== undefined;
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
    const { bytes, byteOffset } = this.forWriting(at, at + dtype.itemSize);
    writeElement(bytes, byteOffset + at, dtype, value);
  }

  fill(byte: number): void {
    bytesOf(this.forWriting(0, this.byteLength), this.byteLength).fill(byte);
  }

  copyFrom(source: Storage, at: number, to = 0, byteLength = this.byteLength): void {
    const target = this.forWriting(to, to + byteLength);
    const from = source.forReading();
    // An empty array is usable even once its buffer is detached, on which no typed array can be made.
    if (byteLength === 0) return;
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
    const region = this.forWriting(at, at + byteLength);
    // The caller may hold the bytes while other ops run, so they must not move.
    if (this.isPrivate) (region as Block).settleDown();
    return bytesOf(region, byteLength, at);
  }

  borrow(spans: readonly Span[] = [[0, this.byteLength]]): Storage | undefined {
    if (!this.isPrivate) return undefined;
    const block = this.forReading() as Block;
    const borrower = new BufferStorage(block, this.byteLength, true);
    block.users++;
    block.borrowers ??= new Borrowers();
    block.borrowers.add(borrower, spans);
    return borrower;
  }

  stamp(): object | undefined {
    if (this.isPrivate) this.lastStamp ??= {};
    return this.lastStamp;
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

  forWriting(begin: number, end: number): Region {
    if (this.isClaimed) this.makeWayFor([begin, end], warnOfCopyOnWrite);
    return this.forReading();
  }

  /** Whether it must leave its block to others before those bytes can be written. */
  mustMoveFor(written: Span): boolean {
    return this.isBorrowedAt(written) || this.lien?.takesBlockFor(written) === true;
  }

  private isBorrowedAt(span: Span): boolean {
    const { users, borrowers } = this.forReading() as Block;
    if (borrowers === undefined || users === 1) return false;
    // If this is the borrower, the lender may read any of the bytes.
    return borrowers.has(this) || borrowers.read(span);
  }

  private makeWayFor(written: Span, warn: CopyWarning): void {
    this.lastStamp = undefined;
    if (!this.mustMoveFor(written)) {
      this.lien?.settle(written);
      return;
    }
    const copy = BufferStorage.take(this.byteLength);
    try {
      copy.copyFrom(this, 0);
      if (this.moveFor(written, copy)) warn(this.byteLength);
    } finally {
      copy.dispose();
    }
  }

  /**
   * Leaves the old values of those bytes to whatever has claimed them, and takes the block of `other`.
   * Returns whether a job or a save had, and not only deferred results.
   */
  moveFor(written: Span, other: BufferStorage): boolean {
    const wasBorrowed = this.isBorrowedAt(written);
    this.lastStamp = undefined;
    this.lien?.settle(written);
    this.takeBlockOf(other);
    return wasBorrowed;
  }

  /** Both must be private and of one size. `other` is left with no block. */
  protected takeBlockOf(other: BufferStorage): void {
    this.leaveBlock();
    this.region = other.region;
    other.region = undefined;
  }

  expose(): Exposed {
    if (this.isClaimed) this.makeWayFor([0, this.byteLength], warnOfExposedInput);
    if (this.isPrivate) this.leavePool(this.forReading() as Block);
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
    if (!this.hasBufferToItself()) {
      const own = regionIn(newBuffer(this.byteLength, true), 0);
      bytesOf(own, this.byteLength).set(bytesOf(block, this.byteLength));
      this.leaveBlock();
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
    if (--this.references === 0 && this.isPrivate) this.leaveBlock();
  }

  private leaveBlock(): void {
    const block = this.region as Block | undefined;
    if (block === undefined) return;
    block.borrowers?.remove(this);
    if (block.borrowers?.isEmpty) block.borrowers = undefined;
    returnBlock(block);
    this.region = undefined;
  }
}
