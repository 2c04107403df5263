// A slab is a buffer that several blocks share. For a small block, making a buffer of its own would
// cost more than the op that fills it. For a mid-sized one, so would a page fault for every 4 KiB.
//
// One live block keeps its whole slab from the collector. So small blocks get small slabs, and the
// others, whose slab is the nursery of huge pages, move out if they live long.

import { Block, HUGE_PAGE, newBlock } from './block.js';
import { newBuffer } from './buffer.js';
import { watch } from './survivors.js';

export const MAX_SMALL_BLOCK = 1024;
export const MAX_NURSERY_BLOCK = HUGE_PAGE;

const BLOCKS_PER_SLAB = 64;
const MAX_SLAB_BYTES = 8192;
const NURSERY_BYTES = 2 * HUGE_PAGE;

const NO_BYTES = new DataView(new ArrayBuffer(0));

class Slab {
  #bytes = NO_BYTES;
  #handle = NO_BYTES.buffer;
  #next = 0;
  #end = 0;

  hasRoomFor(capacity: number): boolean {
    return this.#next + capacity <= this.#end;
  }

  /** Leaves the buffer that it had to the collector. */
  moveTo(bytes: DataView<ArrayBuffer>, byteOffset: number, byteLength: number): void {
    this.#bytes = bytes;
    this.#handle = bytes.buffer;
    this.#next = byteOffset;
    this.#end = byteOffset + byteLength;
  }

  cut(capacity: number, home: Block['home']): Block {
    const block = new Block(this.#bytes, this.#handle, this.#next, capacity, home);
    this.#next += capacity;
    return block;
  }
}

/** By the power of two that is their size. */
const slabs = Array.from({ length: Math.log2(MAX_SLAB_BYTES) + 1 }, () => new Slab());
const nursery = new Slab();

export function cutFromSlab(capacity: number): Block {
  const power = 32 - Math.clz32(Math.min(capacity * BLOCKS_PER_SLAB, MAX_SLAB_BYTES) - 1);
  const slab = slabs[power];
  if (!slab.hasRoomFor(capacity)) {
    slab.moveTo(new DataView(newBuffer(1 << power, false)), 0, 1 << power);
  }
  return slab.cut(capacity, 'slab');
}

export function cutFromNursery(capacity: number): Block {
  if (!nursery.hasRoomFor(capacity)) {
    const { bytes, byteOffset } = newBlock(NURSERY_BYTES, false);
    nursery.moveTo(bytes, byteOffset, NURSERY_BYTES);
  }
  const block = nursery.cut(capacity, 'nursery');
  watch(block);
  return block;
}

export function dropNursery(): void {
  nursery.moveTo(NO_BYTES, 0, 0);
}
