// Some things hold more memory than their own: a block cut from the nursery holds the whole buffer,
// and a deferred result holds its operands. Nearly all are dropped at once, and the garbage
// collector tells us which were not. Those survivors are then asked to let the rest go.

import { addon } from '../core/addon.js';
import { collectYoung } from './garbage.js';
import { WeakList } from './weak-list.js';

export interface Survivor {
  /** Lets go of the memory that is not its own. If it cannot yet, it calls `watch` again. */
  settleDown(): void;
}

/** A generation ends once this much has been allocated, or this many things are watched. */
const GENERATION_BYTES = 2 ** 26;
const GENERATION_COUNT = 2 ** 14;

/** `isDue` says that `tendSurvivors` should be called. */
export const generation = {
  isDue: false,
  bytes: 0,
  count: 0,
  collections: 0,
  younger: new WeakList<Survivor>(),
  older: new WeakList<Survivor>(),
};

export function watch(survivor: Survivor): void {
  generation.younger.add(survivor);
  if (++generation.count % GENERATION_COUNT === 0) generation.isDue = true;
}

export function noteAllocation(byteLength: number): void {
  generation.bytes += byteLength;
  if (generation.bytes >= GENERATION_BYTES) generation.isDue = true;
}

function settle(survivors: readonly Survivor[]): void {
  for (const survivor of survivors) {
    try {
      survivor.settleDown();
    } catch {
      // Memory may be short. It is as usable as before, and the op at hand has done nothing wrong.
    }
  }
}

/**
 * Ends a generation, and settles what is left of the one before. That moves memory, so no op may be
 * holding a region that it is about to write.
 */
export function tendSurvivors(): void {
  const { younger, older } = generation;
  const collections = addon.countCollections();
  generation.isDue = false;
  // Until garbage has been collected, the dead cannot be told from the living.
  if (collections === generation.collections) return;
  Object.assign(generation, { bytes: 0, count: 0, collections, younger: older, older: younger });
  settle(older.takeAlive());
}

/** Settles them all now, whatever their age. The same rule holds as for `tendSurvivors`. */
export function settleEverySurvivor(): void {
  const { younger, older } = generation;
  const takeAll = (): Survivor[] => [...older.takeAlive(), ...younger.takeAlive()];
  // The second round is for those that ask for more time.
  for (let round = 0; round < 2; round++) {
    if (older.isEmpty && younger.isEmpty) return;
    collectYoung();
    settle(takeAll());
  }
}
