// Chooses where a block comes from: the pool, a slab, a nursery or a buffer of its own.

import type { Fault } from '../../types/addon.js';
import { addon } from '../core/addon.js';
import { type Block, MAX_SLAB_BLOCK, newBlock } from './block.js';
import { checkByteLength } from './buffer.js';
import { collectGarbage } from './limit.js';
import { giveUpNurseries, MAX_NURSERY_BLOCK, takeFromNursery } from './nursery.js';
import { capacityFor, emptyPool, takePooled } from './pool.js';
import { cutFromSlab } from './slabs.js';

function allocateBlock(capacity: number, zeroed = false): Block {
  checkByteLength(capacity);
  try {
    return newBlock(capacity, zeroed);
  } catch {
    // Emptying the pool makes its blocks garbage, which the runtime collects before it fails again.
    emptyCaches();
    return newBlock(capacity, zeroed);
  }
}

/**
 * The block holds stale bytes, so whoever takes it must write all that can be read. It may move
 * between ops, and its bytes must not be used once nothing refers to it.
 */
export function takeBlock(byteLength: number): Block {
  const capacity = capacityFor(byteLength);
  if (capacity <= MAX_SLAB_BLOCK) return takePooled(capacity) ?? cutFromSlab(capacity);
  if (capacity <= MAX_NURSERY_BLOCK) return takeFromNursery(capacity, allocateBlock);
  return takePooled(capacity) ?? allocateBlock(capacity);
}

/** As `takeBlock`, but it never moves, so a job or a file read can write it while other ops run. */
export function takeFixedBlock(byteLength: number): Block {
  if (byteLength <= MAX_SLAB_BLOCK) return takeBlock(byteLength);
  const capacity = capacityFor(byteLength);
  const block = takePooled(capacity) ?? allocateBlock(capacity);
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

/** Empties the pool, and frees what the native code keeps for reuse. */
export function emptyCaches(): void {
  addon.emptyCaches();
  giveUpNurseries();
  emptyPool();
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
