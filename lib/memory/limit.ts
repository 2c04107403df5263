// The limits of the container and the host; native/runtime/memory_limit.h says why they are checked.

import { addon } from '../core/addon.js';
import { fail } from '../core/errors.js';
import { IMPOSSIBLE_BYTES, memoryLimits } from './container.js';

const limits = memoryLimits(process.constrainedMemory());
/** The container's soft limit if it has one, and otherwise its hard limit. */
export const LOWEST_LIMIT = limits.lowest;
const MEMORY_LIMIT = limits.hard;
if (MEMORY_LIMIT < Infinity) addon.setMemoryLimit(MEMORY_LIMIT);

// Chromium's malloc may end the process on a request near 2 GiB. Alignment adds up to 2 MiB.
if (process.versions.electron) addon.setLargestRequest(2 ** 31 - 2 ** 23);

/** Electron's V8 refuses a length of 32 GiB or more at once, without trying to allocate it. */
const UNAVAILABLE_BYTES = process.versions.electron ? 2 ** 35 - 1 : IMPOSSIBLE_BYTES;

/** V8 does not know the limit, but collects all that it can before it fails an allocation. */
export function collectGarbage(): void {
  try {
    void new ArrayBuffer(UNAVAILABLE_BYTES);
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
