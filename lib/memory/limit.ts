// The limits of the container and the host; native/runtime/memory_limit.h says why they are checked.

import { addon } from '../core/addon.js';
import { fail } from '../core/errors.js';
import { memoryLimits } from './container.js';
import { runCollector } from './garbage.js';

const limits = memoryLimits(process.constrainedMemory());
/** The container's soft limit if it has one, and otherwise its hard limit. */
export const LOWEST_LIMIT = limits.lowest;
const MEMORY_LIMIT = limits.hard;
if (MEMORY_LIMIT < Infinity) addon.setMemoryLimit(MEMORY_LIMIT);

// Chromium's malloc may end the process on a request near 2 GiB. Alignment adds up to 2 MiB.
if (process.versions.electron) addon.setLargestRequest(2 ** 31 - 2 ** 23);

export function collectGarbage(): void {
  runCollector();
  addon.emptyCaches();
}

export function requireRoom(byteLength: number): void {
  if (MEMORY_LIMIT === Infinity || addon.hasRoomFor(byteLength)) return;
  if (byteLength < MEMORY_LIMIT) collectGarbage();
  if (addon.hasRoomFor(byteLength)) return;
  const limit = `the process's memory limit of ${MEMORY_LIMIT}`;
  fail('ERR_ND_MEMORY', `could not allocate ${byteLength} bytes within ${limit}`);
}
