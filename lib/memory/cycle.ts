// When to ask for a collection of young garbage: once a cycle's bytes of results have been handed
// out. The shorter the cycle, the likelier its memory is still in the cache when it is reused. But it
// must be long beside the results that outlive it, and beside the time that a collection takes.

import { collectYoung } from './garbage.js';
import { MAX_POOLED_BYTES } from './pool.js';

const MB = 2 ** 20;
const LEAST_BYTES = 8 * MB;
/** A cycle's nurseries must fit among those that are kept, beside the ones that outlive it. */
const MOST_BYTES = MAX_POOLED_BYTES / 4;
const BYTES_PER_LIVE_BYTE = 4;
const BYTES_PER_MILLISECOND = 16 * MB;

/** The first is long, so that a program that makes few results never asks for a collection. */
export const cycle = { bytes: 0, length: MOST_BYTES / 2 };

/** `recycle` takes back what the collection found dead, and returns how many bytes are alive. */
export function endCycle(recycle: () => number): void {
  const start = process.hrtime.bigint();
  collectYoung();
  const milliseconds = Number(process.hrtime.bigint() - start) / 1e6;
  const wanted = Math.max(recycle() * BYTES_PER_LIVE_BYTE, milliseconds * BYTES_PER_MILLISECOND);
  cycle.length = Math.min(Math.max(wanted, LEAST_BYTES), MOST_BYTES);
  cycle.bytes = 0;
}
