/** One turn of sampling in this process. peer.py does the same for NumPy and PyTorch. */

import { setTimeout as sleep } from 'node:timers/promises';

/** Longer than a scheduler tick, which is how often another thread's CPU time is counted. */
const REST_MILLISECONDS = 12;
const MAX_RESTS = 100;

/**
 * @param {(count: number) => void} runBatch
 * @param {number} turnSeconds
 * @param {number} batchSeconds
 * @returns {number[]} Seconds per call, for each batch.
 */
export function takeSamples(runBatch, turnSeconds, batchSeconds) {
  /** @type {(count: number) => number} */
  const time = (count) => {
    const start = performance.now();
    runBatch(count);
    return (performance.now() - start) / 1000;
  };
  // The first call wakes the threads and fills the caches; finding the batch size warms up further.
  time(1);
  let count = 1;
  while (time(count) < batchSeconds) count *= 2;

  const samples = [];
  for (let spent = 0; spent < turnSeconds; ) {
    const seconds = time(count);
    if (seconds < batchSeconds / 4) {
      // A hiccup or cold code ended the search early.
      count *= 2;
    } else {
      samples.push(seconds / count);
      spent += seconds;
    }
  }
  return samples;
}

/**
 * Waits until no thread of this process spins or collects garbage, which would slow the next side.
 *
 * @returns {Promise<void>}
 */
export async function comeToRest() {
  for (let i = 0; i < MAX_RESTS; i++) {
    const before = process.cpuUsage();
    await sleep(REST_MILLISECONDS);
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 < REST_MILLISECONDS / 10) return;
  }
}
