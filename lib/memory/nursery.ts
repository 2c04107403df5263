// Takes back the memory of results that were dropped, and not disposed. If that were left to the
// runtime, each result would cost page faults, and every few would cost a full garbage collection.
//
// Results are cut from nurseries: buffers that we keep, while we watch their blocks weakly. Once the
// collector has found all the blocks of one dead, its buffer goes to the pool. A nursery in which a
// block lives on is given up, and that block later moves to a buffer of its own.

import { addon } from '../core/addon.js';
import { Block, HUGE_PAGE, type Lease } from './block.js';
import { cycle, endCycle } from './cycle.js';
import { MAX_POOLED_BYTES, removeFromPool, returnBlock, takePooled } from './pool.js';
import { watch } from './survivors.js';
import { WeakList } from './weak-list.js';

/** A fresh buffer becomes a kept nursery only while those add up to less than this. */
const MAX_KEPT_BYTES = MAX_POOLED_BYTES / 2;
export const MAX_NURSERY_BLOCK = MAX_KEPT_BYTES / 4;
/** Smaller blocks share a nursery, whose huge pages cost far fewer faults than pages of their own. */
const SHARED_BYTES = 2 * HUGE_PAGE;
/** By then V8 has moved the block to where only a full collection could find it dead. */
const MAX_COLLECTIONS = 3;

class Nursery implements Lease {
  readonly whole: Block;
  used = 0;
  /** How many collections have found one of its blocks alive. */
  collections = 0;
  isForfeit = false;
  /** As of the last collection. */
  liveBytes = 0;
  /** Only while the nursery is kept. */
  #blocks: WeakList<Block> | undefined;

  constructor(whole: Block, isKept: boolean) {
    this.whole = whole;
    this.#blocks = isKept ? new WeakList() : undefined;
  }

  cut(capacity: number): Block {
    const { bytes, handle, byteOffset } = this.whole;
    const block = new Block(bytes, handle, byteOffset + this.used, capacity, this);
    this.#note(block);
    this.used += capacity;
    return block;
  }

  /** Gives its buffer to the pool, if every block in it is dead or has been released. */
  tryToRecycle(): boolean {
    // While the list is empty, an error must not leave the living blocks to pass for dead.
    const { isForfeit } = this;
    this.isForfeit = true;
    const alive = this.#blocks?.takeAlive() ?? [];
    this.liveBytes = alive.reduce((sum, block) => sum + (block.users > 0 ? block.capacity : 0), 0);
    if (!isForfeit && this.liveBytes === 0) {
      removeFromPool(alive);
      returnBlock(this.whole);
      return true;
    }
    for (const block of alive) this.#note(block);
    this.isForfeit = isForfeit;
    return false;
  }

  giveUp(): void {
    const alive = this.#blocks?.takeAlive() ?? [];
    this.#blocks = undefined;
    for (const block of alive) this.#note(block);
  }

  #note(block: Block): void {
    if (this.#blocks !== undefined) this.#blocks.add(block);
    else if (block.hasBufferToItself) block.settleDown();
    else watch(block);
  }
}

const kept = new Set<Nursery>();
const latest = { shared: undefined as Nursery | undefined, collections: 0 };

function giveUp(nursery: Nursery): void {
  kept.delete(nursery);
  nursery.giveUp();
}

/** Whether another `capacity` bytes can be kept, if need be in place of the oldest nurseries. */
function makeRoom(capacity: number): boolean {
  let bytes = capacity;
  for (const nursery of kept) bytes += nursery.whole.capacity;
  for (const nursery of kept) {
    if (bytes <= MAX_KEPT_BYTES || nursery.collections < MAX_COLLECTIONS) break;
    bytes -= nursery.whole.capacity;
    giveUp(nursery);
  }
  return bytes <= MAX_KEPT_BYTES;
}

/** Returns how many bytes it found alive, which is none unless there has been a collection. */
function recycleAfterCollection(): number {
  const collections = addon.countCollections();
  if (collections === latest.collections) return 0;
  latest.collections = collections;
  cycle.bytes = 0;
  let liveBytes = 0;
  for (const nursery of kept) {
    if (nursery === latest.shared) continue;
    if (nursery.tryToRecycle()) kept.delete(nursery);
    else if (nursery.isForfeit) giveUp(nursery);
    else if (++nursery.collections < MAX_COLLECTIONS) liveBytes += nursery.liveBytes;
    // An old block that fills its nursery pins nothing, so it can wait for a full collection.
    else if (nursery.liveBytes < nursery.whole.capacity) giveUp(nursery);
  }
  return liveBytes;
}

/** From the pool, once that has had its share of what was dropped. */
function takeRecycled(capacity: number): Block | undefined {
  recycleAfterCollection();
  if (cycle.bytes >= cycle.length) endCycle(recycleAfterCollection);
  return takePooled(capacity);
}

type Allocate = (capacity: number) => Block;

function open(capacity: number, pooled: Block | undefined, allocate: Allocate): Nursery {
  const whole = pooled ?? allocate(capacity);
  whole.settleDown();
  cycle.bytes += capacity;
  // A pooled buffer is old, so only a full collection would free it.
  const isKept = makeRoom(capacity) || pooled !== undefined;
  const nursery = new Nursery(whole, isKept);
  if (isKept) kept.add(nursery);
  return nursery;
}

/** `allocate` gives a block with a buffer of its own. */
export function takeFromNursery(capacity: number, allocate: Allocate): Block {
  if (capacity >= HUGE_PAGE) {
    const pooled = takeRecycled(capacity);
    return pooled?.lease ? pooled : open(capacity, pooled, allocate).cut(capacity);
  }
  const pooled = takePooled(capacity);
  if (pooled !== undefined) return pooled;
  if (latest.shared === undefined || latest.shared.used + capacity > SHARED_BYTES) {
    latest.shared = undefined;
    latest.shared = open(SHARED_BYTES, takeRecycled(SHARED_BYTES), allocate);
  }
  return latest.shared.cut(capacity);
}

export function giveUpNurseries(): void {
  const nurseries = [...kept];
  kept.clear();
  latest.shared = undefined;
  for (const nursery of nurseries) nursery.giveUp();
}
