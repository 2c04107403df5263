/** Times cells in batches: each side runs a whole batch, so that few pauses separate the sides. */

import * as nd from 'stridewise';
import { comeToRest } from '../harness/turn.mjs';
import { timeAwaited } from './awaited.mjs';
import { findDifference } from './digest.mjs';
import { inputsOf, releaseInputs } from './inputs.mjs';
import { timeOurs } from './ours.mjs';

/** @typedef {import('./cells.mjs').LoadedCell} Cell */

/**
 * @typedef {object} Outcome
 * @property {number} ours The least seconds per call so far.
 * @property {number} numpy
 * @property {number} torch
 * @property {number} [peak] Bytes that a call added to the process.
 * @property {number} [bytes] Of the inputs and results.
 * @property {string} [fault] An error, or a result that differs.
 */

export const SLOW = 0.7;
/** Seconds a side, for a first look at a cell and then for each look at one that seems slow. */
export const BUDGETS = [0.0015, 0.008, 0.025];
const BATCH_CELLS = 48;
const BATCH_ELEMENTS = 3e7;
const SMALLEST_WITH_PEAK = 1e6;
/** Even with its page faults, a first call is not this many times slower than later ones. */
const HOPELESS = 6;

/** @type {(outcome: Outcome) => number} */
export const speedOf = ({ ours, numpy, torch }) => Math.min(numpy, torch) / ours;

/** @type {(cell: Cell) => string} */
export const seriesOf = ({ family, op, dtype, layout }) => [family, op, dtype, layout].join(' | ');

/**
 * Yields batches of cells of one size, the smallest first.
 *
 * @param {Cell[]} cells
 * @param {number} deadline No batch starts once the process is this many seconds old.
 * @param {() => void} [afterEachSize]
 * @returns {Generator<Cell[]>}
 */
export function* batchesOf(cells, deadline, afterEachSize) {
  for (const size of [...new Set(cells.map((cell) => cell.size))].sort((a, b) => a - b)) {
    const waiting = cells.filter((cell) => cell.size === size);
    const length = Math.min(BATCH_CELLS, Math.ceil(BATCH_ELEMENTS / size));
    while (waiting.length > 0 && process.uptime() < deadline) yield waiting.splice(0, length);
    afterEachSize?.();
  }
}

/**
 * Yields each cell with its outcome, the smallest first.
 *
 * @param {Cell[]} cells
 * @param {import('./peer.mjs').Peers} peers
 * @param {number} deadline As for `batchesOf`.
 * @returns {AsyncGenerator<[Cell, Outcome]>}
 */
export async function* measure(cells, peers, deadline) {
  const large = new Set(cells.filter(({ size }) => size >= 10 * SMALLEST_WITH_PEAK).map(seriesOf));
  /** @type {(cell: Cell) => boolean} */
  const wantsPeak = (cell) => cell.size >= SMALLEST_WITH_PEAK && large.has(seriesOf(cell));

  const release = () => {
    releaseInputs();
    peers.releaseInputs();
  };

  for (const chosen of batchesOf(cells, deadline, release)) {
    /** @type {[Cell, Outcome][]} */
    const batch = chosen.map((cell) => [
      cell,
      { ours: Infinity, numpy: Infinity, torch: Infinity },
    ]);
    let suspects = batch;
    for (const [look, budget] of BUDGETS.entries()) {
      if (suspects.length > 0)
        await timeBatch(suspects, budget, peers, (cell) => look === 0 && wantsPeak(cell));
      suspects = suspects.filter(([, outcome]) => !outcome.fault && speedOf(outcome) < SLOW);
    }
    yield* batch;
  }
}

/** @type {typeof inputsOf} The views that lead to the inputs are released at once. */
function keptInputsOf(cell) {
  return nd.scope(() => {
    const inputs = inputsOf(cell);
    for (const input of Object.values(inputs.ours)) nd.keep(input);
    return inputs;
  });
}

/**
 * Times our side, and notes that in `outcome`. Returns what the peers need, unless it threw.
 *
 * @param {Cell} cell
 * @param {Outcome} outcome
 * @param {number} budget
 * @param {boolean} withPeak
 * @returns {Promise<{ inputs: ReturnType<typeof inputsOf>['theirs'], results: import('./digest.mjs').Digest[] } | undefined>}
 */
export async function timeCell(cell, outcome, budget, withPeak) {
  try {
    const inputs = keptInputsOf(cell);
    const goal = Math.min(outcome.numpy, outcome.torch) / SLOW;
    const { seconds, results, peak } = cell.isAsync
      ? await timeAwaited(cell, inputs.ours, budget)
      : nd.scope(() => timeOurs(cell, inputs.ours, budget, goal, withPeak));
    outcome.ours = Math.min(outcome.ours, seconds);
    if (peak !== undefined) {
      Object.assign(outcome, {
        peak,
        bytes: totalBytes([...Object.values(inputs.ours), ...results]),
      });
    }
    for (const input of Object.values(inputs.ours)) input.dispose();
    return { inputs: inputs.theirs, results };
  } catch (error) {
    outcome.fault = String(error);
    return undefined;
  }
}

/**
 * @param {[Cell, Outcome][]} batch
 * @param {number} budget
 * @param {import('./peer.mjs').Peers} peers
 * @param {(cell: Cell) => boolean} wantsPeak
 * @returns {Promise<void>}
 */
async function timeBatch(batch, budget, peers, wantsPeak) {
  /** @type {Awaited<ReturnType<typeof timeCell>>[]} */
  const runs = [];
  for (const [cell, outcome] of batch) {
    runs.push(await timeCell(cell, outcome, budget, wantsPeak(cell)));
  }
  await comeToRest();

  for (const library of /** @type {const} */ (['numpy', 'torch'])) {
    const jobs = batch.map(([cell, outcome], i) => {
      const [expression, run] = [cell[library], runs[i]];
      const hopeless = HOPELESS * Math.min(outcome.ours, outcome.numpy, outcome.torch);
      // On a later look, a peer that was far behind the other cannot be the faster.
      const isBehind =
        Number.isFinite(outcome[library]) &&
        outcome[library] > 3 * Math.min(outcome.numpy, outcome.torch);
      if (!expression || !run || isBehind) return null;
      return { expression, setup: cell[`${library}Setup`], inputs: run.inputs, hopeless };
    });
    const replies = await peers.time(library, jobs, budget);
    for (const [i, [cell, outcome]] of batch.entries()) {
      const { seconds = Infinity, results, error } = replies[i] ?? {};
      outcome[library] = Math.min(outcome[library], seconds);
      const fault = results ? findDifference(cell, runs[i]?.results ?? [], results) : error;
      if (fault) outcome.fault ??= `${library}: ${fault}`;
    }
  }
}

/** @type {(arrays: { dtype: string, shape: readonly number[] }[]) => number} */
const totalBytes = (arrays) =>
  arrays.reduce(
    (sum, { dtype, shape }) =>
      sum + shape.reduce((a, b) => a * b, Number(dtype.match(/\d+/)?.[0] ?? 8) / 8),
    0,
  );
