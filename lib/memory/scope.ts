// A scope disposes what was made while it was open. Scopes nest, so all of them share two stacks,
// one of arrays and one of storages, and each owns what lies above the heights at which it opened.
// A scope's "mark" is that height on the stack of arrays. Every op is a scope too, which is how its
// temporaries reach the pool, whether it returns or throws.

import type { DType } from '../../types/dtype.js';
import {
  createHandle,
  disposeHandle,
  isNDArray,
  type NDArray,
  setStackIndex,
  stackIndexOf,
} from '../core/ndarray.js';
import type { Storage } from '../core/storage.js';
import type { View } from '../core/view.js';
import { generation, tendSurvivors } from './survivors.js';

const arrays: (NDArray | undefined)[] = [];
const storages: (Storage | undefined)[] = [];
/** For each open scope, the height of `storages` when it opened. */
const firstStorages: number[] = [];
const counts = { arrays: 0, storages: 0, scopes: 0 };

/** Disposes `storage` when the innermost scope ends. */
export function track(storage: Storage): Storage {
  if (counts.scopes > 0) storages[counts.storages++] = storage;
  return storage;
}

function trackArray(x: NDArray): void {
  if (counts.scopes === 0) return;
  setStackIndex(x, counts.arrays);
  arrays[counts.arrays++] = x;
}

export function untrack(x: NDArray): void {
  const index = stackIndexOf(x);
  if (arrays[index] === x) arrays[index] = undefined;
}

function untrackSince(mark: number): void {
  while (counts.arrays > mark) arrays[--counts.arrays] = undefined;
}

/**
 * Calls `read` on an object of the user's. Its getters may make arrays, which belong to the user,
 * so the op's scope must not dispose them.
 */
export function readingUserValues<T, R>(read: (value: T) => R, value: T): R {
  const mark = counts.arrays;
  try {
    return read(value);
  } finally {
    untrackSince(mark);
  }
}

const shallowCopy = <T extends object>(value: T): T => ({ ...value });

/** A copy of the user's object, with each getter read once. */
export function snapshot<T extends object>(value: T): T {
  return readingUserValues(shallowCopy, value);
}

/**
 * Some fields of the user's object, each read once. They are undefined if `value` has no such
 * fields.
 */
export function fieldsOf<T, K extends keyof T>(value: T, keys: readonly K[]): Partial<Pick<T, K>> {
  const read = (source: T): object => Object.fromEntries(keys.map((key) => [key, source?.[key]]));
  return readingUserValues(read, value);
}

/** The NDArray that the user gets for a view. It belongs to the innermost scope. */
export function wrap<D extends DType>(view: View): NDArray<D> {
  // Every loop that makes arrays comes through here, and never with a region in hand.
  if (generation.isDue) tendSurvivors();
  const x = createHandle<D>(view);
  trackArray(x);
  return x;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return true;
  // An object from another `vm` context has another Object.prototype.
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Every object in `result`, through lists and plain objects. */
export function reachableFrom(result: unknown): Set<unknown> {
  const found = new Set([result]);
  for (const value of found) {
    if (!Array.isArray(value) && !isPlainObject(value)) continue;
    for (const member of Object.values(value)) {
      if (typeof member === 'object') found.add(member);
    }
  }
  return found;
}

/**
 * Whether `result` is the scope's only array, or a list of all its arrays in order. That is true of
 * most ops, and spares a search through the result.
 */
function returnsAll(mark: number, result: unknown): boolean {
  const count = counts.arrays - mark;
  if (count === 0 || typeof result !== 'object') return count === 0;
  if (count === 1 && arrays[mark] === result) return true;
  if (!Array.isArray(result)) return false;
  for (let at = 0; at < count; at++) if (result[at] !== arrays[mark + at]) return false;
  // A getter in the list may have made more.
  return counts.arrays - mark === count;
}

/** The arrays that the scope opened at `mark` holds so far. */
export function arraysSince(mark: number): NDArray[] {
  return arrays.slice(mark, counts.arrays).filter((x) => x !== undefined);
}

/** Returns the mark to close the scope with. */
export function openScope(): number {
  firstStorages[counts.scopes++] = counts.storages;
  return counts.arrays;
}

/**
 * Disposes the scope's arrays, except the returned ones, which stay on the stack from `mark` up.
 */
function disposeArrays(mark: number, result: unknown, returned: Set<unknown> | undefined): void {
  const end = counts.arrays;
  counts.arrays = mark;
  for (let index = mark; index < end; index++) {
    const x = arrays[index];
    arrays[index] = undefined;
    if (x === undefined) continue;
    if (x === result || returned?.has(x)) trackArray(x);
    else disposeHandle(x);
  }
}

/**
 * Disposes what was made since `mark`, except the arrays in `result`. Those pass to the enclosing
 * scope, or with `'escape'` belong to no scope at all.
 */
export function closeScope(mark: number, result: unknown, fate?: 'escape'): void {
  let keepsAll = false;
  let returned: Set<unknown> | undefined;
  try {
    keepsAll = returnsAll(mark, result);
    if (!keepsAll && typeof result === 'object' && !isNDArray(result)) {
      returned = reachableFrom(result);
    }
  } finally {
    if (!keepsAll) disposeArrays(mark, result, returned);
    const first = firstStorages[--counts.scopes];
    if (counts.scopes === 0 || fate === 'escape') untrackSince(mark);
    while (counts.storages > first) {
      const storage = storages[--counts.storages] as Storage;
      storages[counts.storages] = undefined;
      storage.dispose();
    }
  }
}
