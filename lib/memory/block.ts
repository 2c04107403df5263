import { addon } from '../core/addon.js';
import type { Region } from '../core/storage.js';
import type { Borrowers } from './borrowers.js';
import { MAX_BUFFER_BYTES, newBuffer } from './buffer.js';
import type { Survivor } from './survivors.js';

/** Blocks up to this size are cut from slabs. */
export const MAX_SLAB_BLOCK = 1024;

const CACHE_LINE = 64;
export const HUGE_PAGE = 2 ** 21;

/** A nursery's claim to take back its memory once its blocks are dead; see nursery.ts. */
export interface Lease {
  readonly whole: Block;
  isForfeit: boolean;
}

/** A region that the library allocated, and can use again. */
export class Block implements Region, Survivor {
  declare bytes: DataView<ArrayBuffer>;
  declare handle: ArrayBuffer;
  declare byteOffset: number;
  // This has no `declare`, for the reason given at `offset` in lib/core/view.ts.
  readonly capacity: number;
  /** Only while it lies in a nursery. */
  declare lease: Lease | undefined;
  /** How many storages use it: the one that it was taken for, and each that borrows it. */
  declare users: number;
  /** Only while it has any. */
  declare borrowers: Borrowers | undefined;
  /** While it is in the pool, the next free block of the same capacity. */
  declare next: Block | undefined;

  constructor(
    bytes: DataView<ArrayBuffer>,
    handle: ArrayBuffer,
    byteOffset: number,
    capacity: number,
    lease?: Lease,
  ) {
    this.bytes = bytes;
    this.handle = handle;
    this.byteOffset = byteOffset;
    this.capacity = capacity;
    this.lease = lease;
    this.users = 1;
    this.borrowers = undefined;
    this.next = undefined;
  }

  get hasBufferToItself(): boolean {
    const { capacity, lease } = this;
    return capacity > MAX_SLAB_BLOCK && (lease === undefined || lease.whole.capacity === capacity);
  }

  /**
   * Leaves its nursery for a buffer of its own, and never moves again. The bytes that it leaves are
   * never reused, so a job or a save that is reading them is not disturbed.
   */
  settleDown(): void {
    if (this.lease === undefined) return;
    if (!this.hasBufferToItself) {
      const { bytes, handle, byteOffset } = newBlock(this.capacity, false);
      const values = new Uint8Array(this.handle, this.byteOffset, this.capacity);
      new Uint8Array(handle).set(values, byteOffset);
      this.bytes = bytes;
      this.handle = handle;
      this.byteOffset = byteOffset;
    }
    this.lease.isForfeit = true;
    this.lease = undefined;
  }
}

/** A block with a buffer of its own, aligned to a cache line or, if large, to a huge page. */
export function newBlock(capacity: number, zeroed: boolean): Block {
  const padded = capacity + (capacity >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE);
  const handle = newBuffer(Math.min(padded, MAX_BUFFER_BYTES), zeroed);
  const byteOffset = addon.prepare(handle, capacity, zeroed);
  return new Block(new DataView(handle), handle, byteOffset, capacity);
}
