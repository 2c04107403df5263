// Takes back the memory of results that were dropped, and not disposed. If that were left to the
// runtime, each result would cost page faults, and every few would cost a full garbage collection.
//
// Results are cut from nurseries: buffers that we keep, while we watch their blocks weakly. Once the
// collector has found all the blocks of one dead, its buffer goes to the pool. A nursery in which a
// block lives on is given up, and that block later moves to a buffer of its own.

import { addon } from '../core/addon.js';
import { Block, HUGE_PAGE, type Lease } from './block.js';
import { MAX_POOLED_BYTES, removeFromPool, returnBlock, takePooled } from './pool.js';
import { watch } from './survivors.js';
import { WeakList } from './weak-list.js';

/** The most that the nurseries in use add up to. */
const MAX_BYTES = MAX_POOLED_BYTES / 2;
export const MAX_NURSERY_BLOCK = MAX_BYTES / 4;
/** Smaller blocks share a nursery, whose huge pages cost far fewer faults than pages of their own. */
const SHARED_BYTES = 2 * HUGE_PAGE;
/** V8 moves what outlives two collections to where only a full one can find it dead. */
const MAX_LOOKS = 3;

class Nursery implements Lease {
  readonly whole: Block;
  readonly blocks = new WeakList<Block>();
  used = 0;
  /** How many collections have found one of its blocks alive. */
  looks = 0;
  isForfeit = false;

  constructor(whole: Block) {
    this.whole = whole;
  }

  cut(capacity: number): Block {
    const { bytes, handle, byteOffset } = this.whole;
    const block = new Block(bytes, handle, byteOffset + this.used, capacity, 'nursery');
    block.lease = this;
    this.blocks.add(block);
    this.used += capacity;
    return block;
  }

  /** Gives its buffer to the pool, if every block in it is dead or has been released. */
  tryToRecycle(): boolean {
    const alive = this.blocks.takeAlive();
    if (!this.isForfeit && alive.every((block) => block.users === 0)) {
      removeFromPool(alive);
      returnBlock(this.whole);
      return true;
    }
    for (const block of alive) this.blocks.add(block);
    return false;
  }

  giveUp(): void {
    for (const block of this.blocks.takeAlive()) {
      if (block.hasBufferToItself) block.settleDown();
      else watch(block);
    }
  }
}

const state = {
  /** Oldest first. */
  nurseries: [] as Nursery[],
  shared: undefined as Nursery | undefined,
  collections: 0,
};

function recycleAfterCollection(): void {
  const collections = addon.countCollections();
  if (collections === state.collections) return;
  state.collections = collections;
  state.nurseries = state.nurseries.filter((nursery) => {
    if (nursery === state.shared) return true;
    if (nursery.tryToRecycle()) return false;
    if (++nursery.looks < MAX_LOOKS) return true;
    nursery.giveUp();
    return false;
  });
}

function open(capacity: number, allocate: (capacity: number) => Block): Nursery {
  recycleAfterCollection();
  const whole = takePooled(capacity) ?? allocate(capacity);
  whole.settleDown();
  const nursery = new Nursery(whole);
  let bytes = state.nurseries.reduce((sum, { whole }) => sum + whole.capacity, capacity);
  while (bytes > MAX_BYTES && state.nurseries.length > 0) {
    const oldest = state.nurseries.shift() as Nursery;
    if (oldest === state.shared) state.shared = undefined;
    oldest.giveUp();
    bytes -= oldest.whole.capacity;
  }
  state.nurseries.push(nursery);
  return nursery;
}

/** `allocate` gives a block with a buffer of its own. */
export function takeFromNursery(capacity: number, allocate: (capacity: number) => Block): Block {
  if (capacity >= HUGE_PAGE) return open(capacity, allocate).cut(capacity);
  const pooled = takePooled(capacity);
  if (pooled !== undefined) return pooled;
  if (state.shared === undefined || state.shared.used + capacity > SHARED_BYTES) {
    state.shared = undefined;
    state.shared = open(SHARED_BYTES, allocate);
  }
  return state.shared.cut(capacity);
}

export function giveUpNurseries(): void {
  state.shared = undefined;
  for (const nursery of state.nurseries.splice(0)) nursery.giveUp();
}
