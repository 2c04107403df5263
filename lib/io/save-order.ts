// Saves to one file run side by side and may end in any order, but the data of the latest call that
// succeeds must stay. They cannot queue instead, since a blocking save cannot wait for the others.

import { fs } from './source.js';
import { step, type Task } from './task.js';

/** A rename that was handed to Node's thread pool. */
interface Rename {
  readonly temporary: string;
  readonly ended: Promise<unknown>;
  /** Whether a blocking save has done it in the pool's stead. */
  wasHurried: boolean;
}

let calls = 0;
/** The numbers of the saves that have not ended, oldest first. */
const unfinished = new Set<number>();
/** For each file, the number of the save whose data it holds, while an older save may still end. */
const holders = new Map<string, number>();
/** For each file, the one rename that is under way. */
const renames = new Map<string, Rename>();

/** Gives a save its number, which `endSave` must get back. */
export function beginSave(): number {
  unfinished.add(++calls);
  return calls;
}

export function endSave(save: number): void {
  unfinished.delete(save);
  const [oldest = Infinity] = unfinished;
  for (const [target, holder] of holders) {
    if (holder > oldest) break;
    holders.delete(target);
  }
}

const isOvertaken = (save: number, target: string): boolean => (holders.get(target) ?? 0) > save;

function recordHolder(save: number, target: string): void {
  if (isOvertaken(save, target)) return;
  // This moves the entry to the end, where it does not keep `endSave` from older ones.
  holders.delete(target);
  holders.set(target, save);
}

/** A rename in the pool could land after a blocking write, so this thread carries it out first. */
function hurryRename(target: string): void {
  const rename = renames.get(target);
  if (rename === undefined) return;
  try {
    fs.renameSync(rename.temporary, target);
    rename.wasHurried = true;
  } catch {
    // The pool was quicker, or it will meet the same error and report it.
  }
}

/** Calls `write`, which blocks, unless a later save has written `target`. Returns whether it did. */
export function writeInOrder(save: number, target: string, write: () => void): boolean {
  if (isOvertaken(save, target)) return false;
  hurryRename(target);
  write();
  recordHolder(save, target);
  return true;
}

async function renameInPool(save: number, temporary: string, target: string): Promise<boolean> {
  while (renames.has(target)) await renames.get(target)?.ended;
  if (isOvertaken(save, target)) return false;
  const ended = new Promise((resolve) => fs.rename(temporary, target, resolve));
  const rename = { temporary, ended, wasHurried: false };
  renames.set(target, rename);
  const error = await ended;
  renames.delete(target);
  if (error && !rename.wasHurried) throw error;
  recordHolder(save, target);
  return true;
}

/** Renames `temporary`, unless a later save has written `target`. Returns whether it did. */
export function renameInOrder(save: number, temporary: string, target: string): Task<boolean> {
  return step(
    () => writeInOrder(save, target, () => fs.renameSync(temporary, target)),
    () => renameInPool(save, temporary, target),
  );
}
