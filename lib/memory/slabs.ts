// A slab is a buffer that several small blocks share, since making a buffer for each would cost more
// than the op that fills it. One live block keeps its whole slab from the collector, so the smaller
// the blocks, the smaller their slabs.

import { Block } from './block.js';
import { newBuffer } from './buffer.js';

const BLOCKS_PER_SLAB = 64;
const MAX_SLAB_BYTES = 8192;

/** The slab that is being cut, for each power of two that is a slab's size. */
const slabs = Array.from({ length: Math.log2(MAX_SLAB_BYTES) + 1 }, () => {
  const handle = new ArrayBuffer(0);
  return { handle, bytes: new DataView(handle), free: 0 };
});

export function cutFromSlab(capacity: number): Block {
  const power = 32 - Math.clz32(Math.min(capacity * BLOCKS_PER_SLAB, MAX_SLAB_BYTES) - 1);
  const slab = slabs[power];
  if (slab.free < capacity) {
    slab.handle = newBuffer(1 << power, false);
    slab.bytes = new DataView(slab.handle);
    slab.free = 1 << power;
  }
  const byteOffset = (1 << power) - slab.free;
  slab.free -= capacity;
  return new Block(slab.bytes, slab.handle, byteOffset, capacity);
}
