// A slab is a buffer that several blocks share. For a small block, making a buffer of its own would
// cost more than the op that fills it. For a mid-sized one, so would a page fault for every 4 KiB.
//
// One live block keeps its whole slab from the collector. So small blocks get small slabs, and the
// others, whose slab is the nursery of huge pages, move out if they live long.

import { Block, HUGE_PAGE, newBlock } from './block.js';
import { watch } from './survivors.js';

export const MAX_SMALL_BLOCK = 4096;
export const MAX_NURSERY_BLOCK = HUGE_PAGE;

const BLOCKS_PER_SLAB = 16;
const MIN_SLAB_BYTES = 512;
const MAX_SLAB_BYTES = 16384;
const NURSERY_BYTES = 2 * HUGE_PAGE;

/** The slab that is being cut, for each power of two that is a slab's size. */
const slabs = Array.from({ length: Math.log2(NURSERY_BYTES) + 1 }, () => ({
  whole: undefined as Block | undefined,
  used: 0,
}));

function cut(capacity: number, leastSlabBytes: number, home: Block['home']): Block {
  const power = 32 - Math.clz32(leastSlabBytes - 1);
  const slab = slabs[power];
  if (slab.whole === undefined || slab.used + capacity > slab.whole.capacity) {
    slab.whole = newBlock(1 << power, false);
    slab.used = 0;
  }
  const block = new Block(slab.whole.bytes, slab.whole.byteOffset + slab.used, capacity, home);
  slab.used += capacity;
  return block;
}

export function cutFromSlab(capacity: number): Block {
  const wanted = Math.max(capacity * BLOCKS_PER_SLAB, MIN_SLAB_BYTES);
  return cut(capacity, Math.min(wanted, MAX_SLAB_BYTES), 'slab');
}

export function cutFromNursery(capacity: number): Block {
  const block = cut(capacity, NURSERY_BYTES, 'nursery');
  watch(block);
  return block;
}

/** Leaves the slabs that are being cut to the collector. */
export function dropSlabs(): void {
  for (const slab of slabs) slab.whole = undefined;
}
