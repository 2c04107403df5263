// Keeps released blocks for the next result of about their size. Fresh memory costs a page fault
// per page, several times the op that fills it.

import type { Block } from './block.js';
import { MAX_SLAB_BLOCK } from './block.js';
import { LOWEST_LIMIT } from './limit.js';

export const MAX_POOLED_BYTES = Math.min(2 ** 28, LOWEST_LIMIT / 8);
const MAX_POOLED_SLAB_BLOCKS = 4096;
const LEAST_STEP_BITS = 4;

/** A stack of blocks of one capacity. */
interface Bin {
  top: Block | undefined;
  lastUsed: number;
}

const newBin = (): Bin => ({ top: undefined, lastUsed: 0 });

const slabBins = Array.from({ length: (MAX_SLAB_BLOCK >> LEAST_STEP_BITS) + 1 }, newBin);
const bins = new Map<number, Bin>();
const pooled = { slabBlocks: 0, slabBytes: 0, bytes: 0, clock: 0 };

function push(bin: Bin, block: Block): void {
  block.next = bin.top;
  bin.top = block;
}

function pop(bin: Bin | undefined): Block | undefined {
  if (bin?.top === undefined) return undefined;
  const block = bin.top;
  bin.top = block.next;
  block.next = undefined;
  return block;
}

/** Rounds a size up to one of eight steps between powers of two, which wastes at most an eighth. */
export function capacityFor(byteLength: number): number {
  if (byteLength > MAX_POOLED_BYTES) return byteLength;
  const last = byteLength > 0 ? byteLength - 1 : 0;
  const stepBits = Math.max(28 - Math.clz32(last), LEAST_STEP_BITS);
  return ((last >> stepBits) + 1) << stepBits;
}

export function takePooled(capacity: number): Block | undefined {
  const isSmall = capacity <= MAX_SLAB_BLOCK;
  const block = pop(isSmall ? slabBins[capacity >> LEAST_STEP_BITS] : bins.get(capacity));
  if (block === undefined) return undefined;
  if (isSmall) {
    pooled.slabBlocks--;
    pooled.slabBytes -= capacity;
  } else {
    pooled.bytes -= capacity;
  }
  block.users = 1;
  return block;
}

function evictStalest(): void {
  let stalest: Bin | undefined;
  for (const bin of bins.values()) {
    if (bin.top !== undefined && bin.lastUsed < (stalest?.lastUsed ?? Infinity)) stalest = bin;
  }
  pooled.bytes -= pop(stalest)?.capacity ?? 0;
}

function returnLargeBlock(block: Block): void {
  const { capacity } = block;
  while (pooled.bytes + capacity > MAX_POOLED_BYTES) evictStalest();
  let bin = bins.get(capacity);
  if (bin === undefined) {
    bin = newBin();
    bins.set(capacity, bin);
  }
  push(bin, block);
  bin.lastUsed = pooled.clock++;
  pooled.bytes += capacity;
}

/** Ends one use of the block; the last puts it in the pool, ready for its next user. */
export function returnBlock(block: Block): void {
  const { capacity } = block;
  if (--block.users > 0) return;
  if (capacity > MAX_SLAB_BLOCK) {
    if (capacity <= MAX_POOLED_BYTES) returnLargeBlock(block);
  } else if (pooled.slabBlocks < MAX_POOLED_SLAB_BLOCKS) {
    push(slabBins[capacity >> LEAST_STEP_BITS], block);
    pooled.slabBlocks++;
    pooled.slabBytes += capacity;
  }
}

/** Forgets those of these blocks that it holds. None may be from a slab. */
export function removeFromPool(blocks: readonly Block[]): void {
  const unwanted = new Set(blocks);
  for (const capacity of new Set(blocks.map((block) => block.capacity))) {
    const bin = bins.get(capacity);
    const kept: Block[] = [];
    for (let block = pop(bin); block !== undefined; block = pop(bin)) {
      if (unwanted.has(block)) pooled.bytes -= capacity;
      else kept.push(block);
    }
    for (const block of kept.reverse()) push(bin as Bin, block);
  }
}

export function emptyPool(): void {
  for (const bin of slabBins) bin.top = undefined;
  bins.clear();
  pooled.slabBlocks = pooled.slabBytes = pooled.bytes = 0;
}

export interface MemoryInfo {
  /** Released memory that is waiting to be reused. */
  pooledBytes: number;
  /** The most that `pooledBytes` can reach. */
  maxPooledBytes: number;
}

export function poolInfo(): MemoryInfo {
  return {
    pooledBytes: pooled.bytes + pooled.slabBytes,
    maxPooledBytes: MAX_POOLED_BYTES + MAX_POOLED_SLAB_BLOCKS * MAX_SLAB_BLOCK,
  };
}
