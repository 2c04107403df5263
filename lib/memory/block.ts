import { constants } from 'node:buffer';
import { addon } from '../core/addon.js';
import { fail } from '../core/errors.js';
import type { Region } from '../core/storage.js';
import { requireRoom } from './limit.js';

/** A region that the library allocated, and can use again. */
export interface Block extends Region {
  readonly handle: ArrayBuffer;
  readonly capacity: number;
  /** How many storages use it: the one that it was taken for, and each that borrows it. */
  users: number;
  /** While it is in the pool, the next free block of the same capacity. */
  next: Block | undefined;
}

/**
 * Blocks up to this size are cut from a slab, which is a buffer that many blocks share. Making a
 * buffer for each would cost more than the op that fills it.
 */
export const MAX_SLAB_BLOCK = 1024;

/** Small, because one live block keeps its whole slab from the collector. */
const SLAB_BYTES = 8192;
const CACHE_LINE = 64;
const HUGE_PAGE = 2 ** 21;

let slab = new DataView(new ArrayBuffer(0));
let slabUsed = SLAB_BYTES;

function blockIn(bytes: DataView<ArrayBuffer>, byteOffset: number, capacity: number): Block {
  return { bytes, handle: bytes.buffer, byteOffset, capacity, users: 1, next: undefined };
}

export function cutFromSlab(capacity: number): Block {
  if (slabUsed + capacity > SLAB_BYTES) {
    slab = new DataView(newBuffer(SLAB_BYTES, false));
    slabUsed = 0;
  }
  const block = blockIn(slab, slabUsed, capacity);
  slabUsed += capacity;
  return block;
}

export function checkByteLength(byteLength: number): void {
  if (byteLength > constants.MAX_LENGTH) {
    const limit = `the runtime's largest buffer has ${constants.MAX_LENGTH}`;
    fail('ERR_ND_TOO_LARGE', `the result needs ${byteLength} bytes, and ${limit}`);
  }
}

/**
 * Buffers of at least this size are never made by `allocUnsafeSlow`, because under
 * `--zero-fill-buffers` a failure of that call ends the process. A worker may not see that flag in
 * its options, so the largest buffers always avoid the call. That costs nothing, since their fresh
 * pages are zero anyway.
 */
const LEAST_ALWAYS_ZEROED = /--zero.fill.buffers/.test(
  `${process.execArgv} ${process.env.NODE_OPTIONS}`,
)
  ? 0
  : 2 ** 28;

function uninitialisedBuffer(byteLength: number): ArrayBuffer {
  try {
    return Buffer.allocUnsafeSlow(byteLength).buffer;
  } catch {
    // Unlike the constructor, Electron's `allocUnsafeSlow` fails without collecting garbage first.
    return new ArrayBuffer(byteLength);
  }
}

export function newBuffer(byteLength: number, zeroed: boolean): ArrayBuffer {
  requireRoom(byteLength);
  try {
    return zeroed || byteLength >= LEAST_ALWAYS_ZEROED
      ? new ArrayBuffer(byteLength)
      : uninitialisedBuffer(byteLength);
  } catch {
    return fail('ERR_ND_MEMORY', `could not allocate ${byteLength} bytes`);
  }
}

export function newSharedBuffer(byteLength: number): SharedArrayBuffer {
  requireRoom(byteLength);
  try {
    return new SharedArrayBuffer(byteLength);
  } catch {
    return fail('ERR_ND_MEMORY', `could not allocate ${byteLength} shared bytes`);
  }
}

/** A block with a buffer of its own, aligned to a cache line or, if large, to a huge page. */
export function newBlock(capacity: number, zeroed: boolean): Block {
  const padded = capacity + (capacity >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE);
  const handle = newBuffer(Math.min(padded, constants.MAX_LENGTH), zeroed);
  const byteOffset = addon.prepare(handle, capacity, zeroed);
  return blockIn(new DataView(handle), byteOffset, capacity);
}
