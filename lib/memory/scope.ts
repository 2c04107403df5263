// Scopes nest, so one stack holds what each has made. Every op is a scope too, which is how its
// temporaries reach the pool, whether it returns or throws.

import type { DType } from '../../types/dtype.js';
import { createHandle, isNDArray, type NDArray } from '../core/ndarray.js';
import type { Storage } from '../core/storage.js';
import type { View } from '../core/view.js';

const made: (NDArray | Storage | undefined)[] = [];
const stack = { top: 0, depth: 0 };

/** Disposes `item` when the innermost scope ends. */
export function track<T extends NDArray | Storage>(item: T): T {
  if (stack.depth > 0) made[stack.top++] = item;
  return item;
}

export function untrack(item: NDArray | Storage): void {
  const index = stack.top === 0 ? -1 : made.lastIndexOf(item, stack.top - 1);
  if (index >= 0) made[index] = undefined;
}

/** Reads the user's objects. Arrays that their getters make are the user's, and not the op's. */
export function readingUserValues<T, R>(read: (value: T) => R, value: T): R {
  const mark = stack.top;
  try {
    return read(value);
  } finally {
    for (let index = mark; index < stack.top; index++) {
      if (isNDArray(made[index])) made[index] = undefined;
    }
  }
}

const shallowCopy = <T extends object>(value: T): T => ({ ...value });

/** A copy of the user's object, with each getter read once. */
export function snapshot<T extends object>(value: T): T {
  return readingUserValues(shallowCopy, value);
}

/** Some fields of the user's object, each read once. Any other value has none. */
export function fieldsOf<T, K extends keyof T>(value: T, keys: readonly K[]): Partial<Pick<T, K>> {
  const read = (source: T): object => Object.fromEntries(keys.map((key) => [key, source?.[key]]));
  return readingUserValues(read, value);
}

/** The handle that the user gets for a view. */
export function wrap<D extends DType>(view: View): NDArray<D> {
  return track(createHandle<D>(view));
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  // Not a comparison with Object.prototype, which differs between realms.
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Every object in `result`, through lists and plain objects. */
function reachableFrom(result: unknown): Set<unknown> {
  const found = new Set([result]);
  for (const value of found) {
    if (!Array.isArray(value) && !isPlainObject(value)) continue;
    for (const member of Object.values(value)) {
      if (typeof member === 'object') found.add(member);
    }
  }
  return found;
}

function holdsOtherArrays(mark: number, result: unknown): boolean {
  if (typeof result !== 'object' || isNDArray(result)) return false;
  for (let index = mark; index < stack.top; index++) {
    if (isNDArray(made[index])) return true;
  }
  return false;
}

/** The arrays that the scope opened at `mark` holds so far. */
export function arraysSince(mark: number): NDArray[] {
  return made.slice(mark, stack.top).filter(isNDArray);
}

/** Returns the mark to close the scope with. */
export function openScope(): number {
  stack.depth++;
  return stack.top;
}

/**
 * Disposes what was made since `mark`, except the arrays in `result`, which pass to the enclosing
 * scope or escape them all.
 */
export function closeScope(mark: number, result: unknown, fate?: 'escape'): void {
  let returned: Set<unknown> | undefined;
  try {
    if (holdsOtherArrays(mark, result)) returned = reachableFrom(result);
  } finally {
    const end = stack.top;
    stack.top = mark;
    stack.depth--;
    for (let index = mark; index < end; index++) {
      const item = made[index];
      if (item === undefined) continue;
      made[index] = undefined;
      if (item !== result && !returned?.has(item)) item.dispose();
      else if (fate !== 'escape') track(item);
    }
  }
}
