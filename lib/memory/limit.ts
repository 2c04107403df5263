// The limits of the container and the host; native/runtime/memory_limit.h says why they are checked.

import { addon } from '../core/addon.js';
import { fail } from '../core/errors.js';

/** More than any address space holds. */
const IMPOSSIBLE_BYTES = 2 ** 52;

// Node reports no limit as 0, as undefined or as about 2^64.
const reported = process.constrainedMemory() || Infinity;
export const MEMORY_LIMIT = reported < IMPOSSIBLE_BYTES ? reported : Infinity;
if (MEMORY_LIMIT < Infinity) addon.setMemoryLimit(MEMORY_LIMIT);

// Chromium's malloc may end the process on a request near 2 GiB. Alignment adds up to 2 MiB.
if (process.versions.electron) addon.setLargestRequest(2 ** 31 - 2 ** 23);

/** V8 does not know the limit, but collects all that it can before it fails an allocation. */
export function collectGarbage(): void {
  try {
    void new ArrayBuffer(IMPOSSIBLE_BYTES);
  } catch {
    addon.emptyCaches();
  }
}

export function requireRoom(byteLength: number): void {
  if (MEMORY_LIMIT === Infinity || addon.hasRoomFor(byteLength)) return;
  if (byteLength < MEMORY_LIMIT) collectGarbage();
  if (addon.hasRoomFor(byteLength)) return;
  const limit = `the process's memory limit of ${MEMORY_LIMIT}`;
  fail('ERR_ND_MEMORY', `could not allocate ${byteLength} bytes within ${limit}`);
}
