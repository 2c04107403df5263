/** Prints what a sweep found. */

import { formatSize } from './cells.mjs';
import { SLOW, seriesOf, speedOf } from './measure.mjs';

/** @typedef {[import('./cells.mjs').LoadedCell, import('./measure.mjs').Outcome]} Row */

/** Growth is flagged when it is this many times the job's. */
const EXCESS = 2;

/** @type {(seconds: number) => string} */
export const microseconds = (seconds) =>
  (Number.isFinite(seconds) ? String(Number((seconds * 1e6).toPrecision(3))) : '-').padStart(9);

/** @type {(speed: number) => string} */
export const times = (speed) => `${speed.toFixed(2)}×`;

/** @type {(title: string, lines: string[]) => void} */
export function section(title, lines) {
  if (lines.length > 0) console.log(['', title, ...lines].join('\n'));
}

/**
 * @param {Row[]} rows
 * @param {number} below List the cells under this speed.
 * @returns {void}
 */
export function report(rows, below) {
  const compared = rows
    .filter(([, outcome]) => !outcome.fault && Number.isFinite(speedOf(outcome)))
    .sort(([, a], [, b]) => speedOf(a) - speedOf(b));
  section(
    '  Speed  Ours, µs     NumPy   PyTorch  Cell',
    compared
      .filter(([, outcome]) => speedOf(outcome) < below)
      .map(([{ id }, outcome]) => {
        const columns = [outcome.ours, outcome.numpy, outcome.torch].map(microseconds);
        return `${times(speedOf(outcome)).padStart(7)} ${columns.join(' ')}  ${id}`;
      }),
  );
  section('Growing faster than the job', findGrowth(compared));
  section(
    'Errors and differences',
    rows.flatMap(([{ id }, { fault }]) => (fault ? [`${id}: ${fault}`] : [])),
  );
  section(
    'No peer',
    rows.flatMap(([{ id }, outcome]) =>
      !outcome.fault && speedOf(outcome) === Infinity ? [id] : [],
    ),
  );
  section(
    'Families',
    summarise(
      compared.map(([cell, outcome]) => [cell, speedOf(outcome)]),
      SLOW,
    ),
  );
}

/**
 * @param {[import('./cells.mjs').LoadedCell, number][]} timed Each cell with its speed.
 * @param {number} slow
 * @returns {string[]} A line for each family.
 */
export function summarise(timed, slow) {
  return [...new Set(timed.map(([{ family }]) => family))].sort().map((name) => {
    const speeds = timed.filter(([{ family }]) => family === name).map(([, speed]) => speed);
    const mean = Math.exp(speeds.reduce((sum, x) => sum + Math.log(x), 0) / speeds.length);
    const count = speeds.filter((speed) => speed < slow).length;
    return `${name}: ${speeds.length} cells, geometric mean ${times(mean)}, worst ${times(Math.min(...speeds))}, ${count} below ${slow}×`;
  });
}

/**
 * Compares each cell with the next smaller of its series. Leaving a cache slows every side, so time
 * must also outgrow the faster peer's.
 *
 * @param {Row[]} rows
 * @returns {string[]}
 */
function findGrowth(rows) {
  /** @type {Map<string, Row>} */
  const previous = new Map();
  return [...rows]
    .sort(([a], [b]) => a.size - b.size)
    .flatMap(([cell, outcome]) => {
      const [smallCell, small] = previous.get(seriesOf(cell)) ?? [];
      previous.set(seriesOf(cell), [cell, outcome]);
      if (!smallCell || !small) return [];
      const lines = [];
      const label = `${cell.id}, from ${formatSize(smallCell.size)}`;
      const work = (cell.work ?? cell.size) / (smallCell.work ?? smallCell.size);
      const time = outcome.ours / small.ours;
      if (time > EXCESS * work && speedOf(small) > EXCESS * speedOf(outcome)) {
        lines.push(
          `${label}: time ${times(time)} for ${times(work)} the work, speed ${times(speedOf(outcome))}`,
        );
      }
      if (outcome.peak && outcome.bytes && small.bytes) {
        const data = outcome.bytes / small.bytes;
        // The allocator may have served the smaller call from pages that it already held.
        const memory = outcome.peak / Math.max(small.peak ?? 0, small.bytes);
        if (memory > EXCESS * data)
          lines.push(`${label}: memory ${times(memory)} for ${times(data)} the data`);
      }
      return lines;
    });
}
