/** Whether wider vectors ever do harm: the machine's best SIMD level against the one below it. */

import { fork } from 'node:child_process';
import { once } from 'node:events';
import * as nd from 'stridewise';
import { findDifference } from './digest.mjs';
import { BUDGETS, batchesOf } from './measure.mjs';
import { microseconds, section, summarise, times } from './report.mjs';

/** @typedef {import('./cells.mjs').LoadedCell} Cell */
/** @typedef {{ cell: Cell, seconds: number[], fault?: string | undefined }} Row The best level is first. */

/** A cell above this is within the noise of the level below. */
export const SLOWER = 0.9;

/** @type {(row: Row) => number} */
const speedOf = ({ seconds: [best = 0, below = 0] }) => below / best;

/**
 * A process chooses its level as it loads the addon, so each level needs one.
 *
 * @param {string} level
 * @param {RegExp} families
 */
function startLevel(level, families) {
  const child = fork(new URL('level.mjs', import.meta.url), [families.source], {
    env: { ...process.env, STRIDEWISE_SIMD: level },
    serialization: 'advanced',
  });
  const ended = once(child, 'exit').then(([status, signal]) => {
    if (!child.killed) throw new Error(`the process at ${level} ended with ${signal ?? status}`);
    return [];
  });
  return {
    /** @type {(request: import('./level.mjs').Request) => Promise<import('./level.mjs').Reply[]>} */
    async time(request) {
      child.send(request);
      return (await Promise.race([once(child, 'message'), ended]))[0];
    },
    stop: () => void child.kill(),
  };
}

/**
 * @param {Row[]} rows
 * @param {number} budget
 * @param {ReturnType<typeof startLevel>[]} sides
 * @returns {Promise<void>}
 */
async function timeBatch(rows, budget, sides) {
  const request = { ids: rows.map(({ cell }) => cell.id), budget };
  const replies = [];
  for (const side of sides) replies.push(await side.time(request));
  for (const [index, row] of rows.entries()) {
    const [best, below] = replies.map((each) => each[index]);
    row.seconds = [best, below].map(({ seconds }, at) => Math.min(seconds, row.seconds[at]));
    row.fault ??=
      best.fault ?? below.fault ?? findDifference(row.cell, best.results, below.results);
  }
}

/**
 * @param {Cell[]} cells
 * @param {RegExp} families Those that the cells come from.
 * @param {{ below: number, deadline: number }} limits The speed to list under, and seconds to run.
 * @returns {Promise<boolean>} Whether every cell ran, with results that agree.
 */
export async function compareLevels(cells, families, { below, deadline }) {
  const levels = nd.info().simdLevels.slice(-2).reverse();
  if (levels.length < 2) throw new Error(`this machine has only one SIMD level, ${levels}`);
  const sides = levels.map((level) => startLevel(level, families));
  /** @type {Row[]} */
  const rows = [];
  try {
    for (const batch of batchesOf(cells, deadline)) {
      /** @type {Row[]} */
      let suspects = batch.map((cell) => ({ cell, seconds: [Infinity, Infinity] }));
      rows.push(...suspects);
      for (const budget of BUDGETS) {
        if (suspects.length > 0) await timeBatch(suspects, budget, sides);
        suspects = suspects.filter((row) => !row.fault && speedOf(row) < SLOWER);
      }
    }
  } finally {
    for (const side of sides) side.stop();
  }

  const compared = rows.filter(({ fault }) => !fault).sort((a, b) => speedOf(a) - speedOf(b));
  console.log(`${rows.length} of ${cells.length} cells, at ${levels.join(' against ')}.`);
  section(
    `  Speed ${levels.map((level) => level.padStart(9)).join(' ')}  Cell, with times in µs`,
    compared
      .filter((row) => speedOf(row) < below)
      .map((row) => {
        const columns = row.seconds.map(microseconds).join(' ');
        return `${times(speedOf(row)).padStart(7)} ${columns}  ${row.cell.id}`;
      }),
  );
  section(
    'Errors and differences',
    rows.flatMap(({ cell, fault }) => (fault ? [`${cell.id}: ${fault}`] : [])),
  );
  section(
    'Families',
    summarise(
      compared.map((row) => [row.cell, speedOf(row)]),
      SLOWER,
    ),
  );
  return compared.length === rows.length;
}
