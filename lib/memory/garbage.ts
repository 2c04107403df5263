// Collects garbage on demand, for which V8 has no public call.

import { IMPOSSIBLE_BYTES } from './container.js';

/** Electron's V8 refuses a length of 32 GiB or more at once, without trying to allocate it. */
const UNAVAILABLE_BYTES = process.versions.electron ? 2 ** 35 - 1 : IMPOSSIBLE_BYTES;

/** V8 collects all that it can before it fails an allocation. */
function failAnAllocation(): void {
  try {
    void new ArrayBuffer(UNAVAILABLE_BYTES);
  } catch {
    // The failure is the point.
  }
}

type Collector = NonNullable<typeof globalThis.gc>;

/** The `gc` function of `--expose-gc`, which V8 gives to each context made while the flag is set. */
function exposeCollector(): Collector | undefined {
  const { setFlagsFromString }: typeof import('node:v8') = require('node:v8');
  const { runInNewContext }: typeof import('node:vm') = require('node:vm');
  const inNewContext = (): Collector | undefined => runInNewContext('globalThis.gc');
  // If the program has set the flag itself, it must stay set.
  let exposed = inNewContext();
  // The flag belongs to the process, so another worker that does the same may clear it too soon.
  for (let attempt = 0; attempt < 8 && exposed === undefined; attempt++) {
    setFlagsFromString('--expose-gc');
    exposed = inNewContext();
    setFlagsFromString('--no-expose-gc');
  }
  return exposed;
}

let collector: Collector | undefined;

/** Bun and Deno have no such flag to set, and Chromium may have frozen Electron's. */
const IS_PLAIN_NODE = !(process.versions.bun || process.versions.deno || process.versions.electron);

/** Collects only the objects made lately, which is quick. Does nothing where that is impossible. */
export function collectYoung(): void {
  if (IS_PLAIN_NODE) collector ??= exposeCollector();
  collector?.({ type: 'minor' });
}

/** For when memory has run out: V8 does not know a container's limit. */
export function runCollector(): void {
  // Node 26 ends a worker in which an allocation fails. Bun and Deno have no such flag to set.
  const { isMainThread }: typeof import('node:worker_threads') = require('node:worker_threads');
  if (!isMainThread && !process.versions.bun && !process.versions.deno) {
    collector ??= exposeCollector();
    // V8 frees dead buffers on another thread. The second collection waits until that is done.
    collector?.();
    collector?.();
  } else {
    failAnAllocation();
  }
}
