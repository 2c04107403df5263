import { types } from 'node:util';
import { fail } from '../core/errors.js';
import { failDisposed } from '../core/ndarray.js';
import type { Region, Storage } from '../core/storage.js';
import { type Block, MAX_SLAB_BLOCK, newBuffer } from './block.js';
import { returnBlock, takeBlock } from './pool.js';

export function bytesOf(region: Region, byteLength: number, skip = 0): Uint8Array {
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

/**
 * A private storage's block, with its bytes as they are now, until `returnBlock`. While the block
 * has this second user, the storage moves to a copy before it is written or exposed.
 */
export function borrowBlock(storage: Storage): Block {
  const block = storage.forReading() as Block;
  block.users++;
  return block;
}

/** Whether a private storage could give its buffer away without copying. */
export function hasBufferToItself(storage: Storage): boolean {
  const block = storage.forReading() as Block;
  return block.users === 1 && block.capacity > MAX_SLAB_BLOCK;
}

/** Memory that holds values now: a block of the library's, or a buffer that the user can reach. */
export class BufferStorage implements Storage {
  // Without `declare`, as the numbers of a View are.
  readonly byteLength: number;
  declare isPrivate: boolean;
  /** A Block while private; none once the block has gone back to the pool. */
  declare private region: Region | undefined;
  declare private references: number;

  /** The caller holds the first reference. */
  constructor(region: Region, byteLength: number, isPrivate: boolean) {
    this.byteLength = byteLength;
    this.isPrivate = isPrivate;
    this.region = region;
    this.references = 1;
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

  mayOverlap(other: Storage): boolean {
    return other === this || !(this.isPrivate || other.isPrivate);
  }

  isIntact(): boolean {
    if (this.isPrivate) return true;
    const { bytes, handle, byteOffset } = this.region as Region;
    // A shared buffer can only grow.
    return handle === bytes || byteLengthOf.call(handle) >= byteOffset + this.byteLength;
  }

  check(): void {
    if (!this.isIntact()) failDetached();
  }

  forReading(): Region {
    // A getter among an op's arguments can dispose an array that the op has already accepted.
    return this.region ?? failDisposed();
  }

  /** A job keeps the block that it is reading, and the storage moves to a copy. */
  forWriting(): Region {
    const region = this.forReading();
    if (!this.isPrivate || (region as Block).users === 1) return region;
    const copy = takeBlock(this.byteLength);
    bytesOf(copy, this.byteLength).set(bytesOf(region, this.byteLength));
    returnBlock(region as Block);
    this.region = copy;
    return copy;
  }

  expose(): Region {
    const region = this.forWriting();
    if (!this.isPrivate) return region;
    const block = region as Block;
    if (block.capacity <= MAX_SLAB_BLOCK) {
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
    return this.forReading();
  }

  retain(): void {
    this.forReading();
    this.references++;
  }

  dispose(): void {
    if (--this.references > 0 || !this.isPrivate) return;
    returnBlock(this.region as Block);
    this.region = undefined;
  }
}
