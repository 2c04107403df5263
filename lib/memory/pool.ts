// Keeps released blocks for the next result of about their size. Fresh memory costs a page fault
// per page, several times the op that fills it.

import type { Fault } from '../../types/addon.js';
import { addon } from '../core/addon.js';
import { type Block, newBlock } from './block.js';
import { checkByteLength } from './buffer.js';
import { collectGarbage, LOWEST_LIMIT } from './limit.js';
import {
  cutFromNursery,
  cutFromSlab,
  dropNursery,
  MAX_NURSERY_BLOCK,
  MAX_SMALL_BLOCK,
} from './slabs.js';

const MAX_POOLED_BYTES = Math.min(2 ** 28, LOWEST_LIMIT / 8);
const MAX_POOLED_SLAB_BLOCKS = 4096;
const SLAB_STEP_BITS = 4;
const SLAB_STEP = 1 << SLAB_STEP_BITS;

/** A stack of blocks of one capacity. */
interface Bin {
  top: Block | undefined;
  lastUsed: number;
}

const newBin = (): Bin => ({ top: undefined, lastUsed: 0 });

const slabBins = Array.from({ length: MAX_SMALL_BLOCK / SLAB_STEP + 1 }, newBin);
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
function capacityFor(byteLength: number): number {
  if (byteLength <= SLAB_STEP) return SLAB_STEP;
  if (byteLength > MAX_POOLED_BYTES) return byteLength;
  const step = 1 << Math.max(28 - Math.clz32(byteLength - 1), SLAB_STEP_BITS);
  return (byteLength + step - 1) & -step;
}

function takeSlabBlock(byteLength: number): Block {
  const capacity = capacityFor(byteLength);
  const block = pop(slabBins[capacity >> SLAB_STEP_BITS]);
  if (block === undefined) return cutFromSlab(capacity);
  pooled.slabBlocks--;
  pooled.slabBytes -= block.capacity;
  return block;
}

function allocateBlock(capacity: number, zeroed: boolean): Block {
  checkByteLength(capacity);
  try {
    return newBlock(capacity, zeroed);
  } catch {
    // Emptying the pool makes its blocks garbage, which the runtime collects before it fails again.
    emptyCaches();
    return newBlock(capacity, zeroed);
  }
}

function takePooled(capacity: number): Block | undefined {
  const block = pop(bins.get(capacity));
  if (block !== undefined) pooled.bytes -= capacity;
  return block;
}

/**
 * The block holds stale bytes, so whoever takes it must write all that can be read. It may move
 * between ops.
 */
export function takeBlock(byteLength: number): Block {
  if (byteLength <= MAX_SMALL_BLOCK) return takeSlabBlock(byteLength);
  const capacity = capacityFor(byteLength);
  return (
    takePooled(capacity) ??
    (capacity < MAX_NURSERY_BLOCK ? cutFromNursery(capacity) : allocateBlock(capacity, false))
  );
}

/** As `takeBlock`, but it never moves, so a job or a file read can write it while other ops run. */
export function takeFixedBlock(byteLength: number): Block {
  if (byteLength <= MAX_SMALL_BLOCK) return takeSlabBlock(byteLength);
  const capacity = capacityFor(byteLength);
  const block = takePooled(capacity) ?? allocateBlock(capacity, false);
  block.settleDown();
  return block;
}

/**
 * A fresh block of zeros. It suits large sizes, since the system zeroes a page only when it is
 * first touched.
 */
export function takeZeroedBlock(byteLength: number): Block {
  return allocateBlock(capacityFor(byteLength), true);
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
  if (block.users > 1) block.users--;
  else if (capacity > MAX_SMALL_BLOCK) {
    if (capacity <= MAX_POOLED_BYTES) returnLargeBlock(block);
  } else if (pooled.slabBlocks < MAX_POOLED_SLAB_BLOCKS) {
    push(slabBins[capacity >> SLAB_STEP_BITS], block);
    pooled.slabBlocks++;
    pooled.slabBytes += capacity;
  }
}

/** Empties the pool, and frees what the native code keeps for reuse. */
export function emptyCaches(): void {
  addon.emptyCaches();
  for (const bin of slabBins) bin.top = undefined;
  bins.clear();
  dropNursery();
  pooled.slabBlocks = pooled.slabBytes = pooled.bytes = 0;
}

/**
 * Native code cannot have garbage collected. So when it runs out of memory, this frees what it can,
 * and the user's next attempt may succeed.
 */
export function reclaimAfter(fault: Fault): void {
  if (fault.code !== 'ERR_ND_MEMORY') return;
  emptyCaches();
  collectGarbage();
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
    maxPooledBytes: MAX_POOLED_BYTES + MAX_POOLED_SLAB_BLOCKS * MAX_SMALL_BLOCK,
  };
}
