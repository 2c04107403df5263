// A function may wrap a typed array in an NDArray itself, and write to that. If it captured the typed
// array, all is well. But if it also made it, eager code would start from a new one at each call,
// and a recording would go on with the first. Only running the function again can tell which.

import { errorIn } from '../../core/errors.js';
import type { Storage } from '../../core/storage.js';

const LOCAL =
  'the function writes to a typed array or buffer that it makes anew at each call; make that outside, or write to an array from zeros() or array()';

function isSameMemory(a: Storage, b: Storage | undefined): boolean {
  if (b === undefined || a.isPrivate || b.isPrivate) return a === b;
  const [first, second] = [a.expose(), b.expose()];
  return first.buffer === second.buffer && first.byteOffset === second.byteOffset;
}

/** Each list has the captured storages that one trace of the function wrote. */
export function requireSameMemory(first: readonly Storage[], second: readonly Storage[]): void {
  if (first.every((storage, index) => isSameMemory(storage, second[index]))) return;
  throw errorIn('compile', 'ERR_ND_TRACE', LOCAL);
}
