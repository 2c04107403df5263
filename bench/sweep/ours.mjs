/** The stridewise side of a cell. */

import { readFileSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import * as nd from 'stridewise';
import { evaluateResult } from '../harness/evaluate.mjs';
import { digest } from './digest.mjs';

/** A call this long is timed only once. */
const LONG_CALL_SECONDS = 0.02;
/** A call this short that seems slow gets more time: V8 may be busy optimising it, on one of its cores. */
const SHORT_CALL_SECONDS = 200e-6;
const WARM_UP_BUDGETS = 5;

setFlagsFromString('--expose-gc');
/** @type {() => void} */
const collectGarbage = runInNewContext('gc');

/**
 * @param {import('./cells.mjs').Cell} cell
 * @param {Record<string, nd.NDArray>} inputs
 * @param {number} budget Seconds.
 * @param {number} goal Seconds per call above which the cell is slow, as far as is known.
 * @param {boolean} withPeak Whether to measure the bytes that the first call adds to the process.
 * @returns {{ seconds: number, results: import('./digest.mjs').Digest[], peak: number | undefined }}
 */
export function timeOurs({ ours, setup }, inputs, budget, goal, withPeak) {
  const fromSetup = setup?.(inputs);
  evaluateResult(inputs);
  evaluateResult(fromSetup);
  const before = withPeak ? resetPeak() : undefined;
  const { results, peak } = nd.scope(() => {
    const result = ours(inputs, fromSetup);
    evaluateResult(result);
    return { peak: before && readStatus('VmHWM') - before, results: digest(result) };
  });
  const call = () => evaluateResult(ours(inputs, fromSetup));
  const time = () => bestTime(() => nd.scope(call), budget);
  let seconds = time();
  for (let i = 0; i < WARM_UP_BUDGETS && seconds > goal && seconds < SHORT_CALL_SECONDS; i++) {
    seconds = Math.min(seconds, time());
  }
  return { seconds, results, peak };
}

/**
 * Seconds per call in the fastest of some batches. peer.py does the same.
 *
 * @param {() => void} call
 * @param {number} budget
 * @returns {number}
 */
function bestTime(call, budget) {
  let best = Infinity;
  for (
    let count = 1, batches = 0, spent = 0;
    spent < budget || (batches < 2 && spent < LONG_CALL_SECONDS);
    batches++
  ) {
    const start = performance.now();
    for (let i = 0; i < count; i++) call();
    const seconds = (performance.now() - start) / 1000;
    best = Math.min(best, seconds / count);
    spent += seconds;
    if (seconds < budget / 8) count *= 2;
  }
  return best;
}

/** @returns {number | undefined} Resident bytes, where the system can reset their peak. */
function resetPeak() {
  if (process.platform !== 'linux') return undefined;
  nd.trim();
  // The second collection waits for the first to free its buffers.
  collectGarbage();
  collectGarbage();
  writeFileSync('/proc/self/clear_refs', '5');
  return readStatus('VmRSS');
}

/** @type {(field: string) => number} */
const readStatus = (field) =>
  1024 * Number(readFileSync('/proc/self/status', 'utf8').match(`${field}:\\s*(\\d+)`)?.[1]);
