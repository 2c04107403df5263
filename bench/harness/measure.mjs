/** Times one workload on every side, in turn, after checking that their results agree. */

import { checkAgreement } from './agree.mjs';
import { median } from './figures.mjs';
import { measureFirstCalls } from './first-call.mjs';
import { makeInputs } from './inputs.mjs';
import { hasJsPeers } from './libraries.mjs';
import { loadOurs } from './ours.mjs';

/**
 * @typedef {object} Schedule
 * @property {number} rounds Turns that each side gets.
 * @property {number} turnSeconds How long a turn goes on taking samples.
 * @property {number} firstCalls New processes that each side starts, to time a first call.
 */

/** @type {Schedule} */
export const FULL = { rounds: 11, turnSeconds: 0.04, firstCalls: 5 };
/** @type {Schedule} */
export const QUICK = { rounds: 3, turnSeconds: 0.03, firstCalls: 1 };

/** A sample is a batch of calls that lasts this long, so that the timer's own cost vanishes. */
const BATCH_SECONDS = 0.002;
/** Dropped results are paid for by occasional collections, so their batches must span several. */
const DROPPED_BATCH_SECONDS = 0.08;
/** Below this, two threads take longer to agree on a copy than to make it. */
const SMALLEST_COPY_BYTES = 65_536;

/**
 * A side warms up, takes samples (seconds per call), and resolves once its threads are at rest.
 *
 * @typedef {(turnSeconds: number, batchSeconds: number) => Promise<number[]>} TakeTurn
 */

/**
 * Median seconds per call.
 *
 * @typedef {object} Timings
 * @property {number} ours
 * @property {number} [numpy]
 * @property {number} [torch]
 * @property {number} [jaxJit]
 * @property {number} [faiss]
 * @property {number} [opencv]
 * @property {number} [onnx]
 * @property {number} [copy]
 * @property {{ ours: number, numpy: number }} [first] The first call in a new process.
 * @property {Record<string, import('./js-peers.mjs').Outcome>} [js] By each library's key.
 */

/**
 * @param {import('./groups.mjs').LoadedGroup} group
 * @param {import('./groups.mjs').Workload} workload
 * @param {Schedule} schedule
 * @param {import('./sides.mjs').Sides} sides
 * @returns {Promise<Timings>}
 */
export async function measure(group, workload, schedule, sides) {
  const inputs = makeInputs(workload.inputs);
  const ours = loadOurs(workload, inputs, group.dropResults ?? false);
  /** @type {[keyof Timings, TakeTurn][]} */
  const turns = [['ours', ours.takeTurn]];
  for (const name of group.peers.filter((peer) => workload[peer] !== null)) {
    const peer = sides.python[name];
    checkAgreement(workload, ours.results, await peer.load(workload, inputs), name);
    turns.push([name, peer.takeTurn]);
  }
  // A copy reads and writes each byte, so half the total moves as much as the workload does.
  const copyBytes = (totalBytes(Object.values(inputs)) + totalBytes(ours.results)) / 2;
  if (sides.copier && !group.wholePrograms && copyBytes >= SMALLEST_COPY_BYTES) {
    turns.push(['copy', sides.copier.load(copyBytes)]);
  }

  const samples = turns.map(() => /** @type {number[]} */ ([]));
  // The first round is not counted: V8 takes one of the cores to optimise the new calls.
  for (let round = 0; round <= schedule.rounds; round++) {
    for (const [i, [name, takeTurn]] of turns.entries()) {
      const batch = name === 'ours' && group.dropResults ? DROPPED_BATCH_SECONDS : BATCH_SECONDS;
      const taken = await takeTurn(schedule.turnSeconds, batch);
      if (round > 0) samples[i].push(...taken);
    }
  }
  ours.release();

  const medians = Object.fromEntries(turns.map(([name], i) => [name, median(samples[i])]));
  const timings = /** @type {Timings} */ (/** @type {unknown} */ (medians));
  if (group.wholePrograms) {
    timings.first = await measureFirstCalls(group, workload, inputs, schedule.firstCalls);
  }
  // One long turn each: a call can outlast a short turn, and many of those would slow the run.
  for (const peer of hasJsPeers(workload) ? sides.js : []) {
    const { outcome, takeTurn } = await peer.load(workload, inputs, ours.results);
    const turnSeconds = (schedule.turnSeconds * schedule.rounds) / 2;
    if (takeTurn) outcome.seconds = median(await takeTurn(turnSeconds, BATCH_SECONDS));
    timings.js = { ...timings.js, [peer.library.key]: outcome };
  }
  return timings;
}

/**
 * @param {{ bytes: Uint8Array }[]} arrays
 * @returns {number}
 */
function totalBytes(arrays) {
  return arrays.reduce((sum, { bytes }) => sum + bytes.length, 0);
}
