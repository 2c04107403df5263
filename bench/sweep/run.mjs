/** `npm run bench:sweep`: looks for slow corners over dtypes, layouts and sizes. See `--help`. */

import '../harness/environment.mjs';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { reportBusy } from './busy.mjs';
import { loadCells } from './cells.mjs';
import { compareLevels, SLOWER } from './levels.mjs';
import { measure, SLOW, speedOf } from './measure.mjs';
import { startPeers } from './peer.mjs';
import { report } from './report.mjs';

const USAGE = `Usage: npm run bench:sweep -- [options]

  -f, --family REGEX  a file name in bench/sweep/families; each REGEX must match a whole name
  -o, --op REGEX
  -d, --dtype REGEX
  -y, --layout REGEX
      --min SIZE      leave out smaller cells
      --max SIZE      leave out larger cells
      --slow          only the cells that were slow or at fault when last measured
      --new           only the cells never measured
      --seconds N     stop after about this long; --new goes on from there
      --below SPEED   list the cells under this speed (default ${SLOW}, or ${SLOWER} with --levels; Infinity for all)
      --saved         print the last measurements, and time nothing
      --levels        compare the best SIMD level with the one below it, and not with the peers
      --busy          instead, compare threads with one thread beside a busy process
  -l, --list          list the cells

STRIDEWISE_PYTHON is as for npm run bench.`;

const SAVED = new URL('last.json', import.meta.url);

const { values: flags } = parseArgs({
  options: {
    family: { type: 'string', short: 'f' },
    op: { type: 'string', short: 'o' },
    dtype: { type: 'string', short: 'd' },
    layout: { type: 'string', short: 'y' },
    min: { type: 'string', default: '0' },
    max: { type: 'string', default: 'Infinity' },
    slow: { type: 'boolean' },
    new: { type: 'boolean' },
    seconds: { type: 'string', default: 'Infinity' },
    below: { type: 'string' },
    levels: { type: 'boolean' },
    saved: { type: 'boolean' },
    busy: { type: 'boolean' },
    list: { type: 'boolean', short: 'l' },
    help: { type: 'boolean', short: 'h' },
  },
});

const below = Number(flags.below ?? (flags.levels ? SLOWER : SLOW));

/** @type {(pattern: string | undefined) => RegExp} */
const whole = (pattern) => new RegExp(`^(${pattern ?? '.*'})$`);

/** @type {Record<string, import('./measure.mjs').Outcome>} JSON stores Infinity as null. */
const saved = existsSync(SAVED)
  ? JSON.parse(readFileSync(SAVED, 'utf8'), (_, x) => x ?? Infinity)
  : {};

/** @type {(cell: import('./cells.mjs').LoadedCell) => boolean} */
function isChosen({ id, op, dtype, layout, size }) {
  const last = saved[id];
  if (flags.new && last) return false;
  if (flags.slow && !(last && (last.fault || speedOf(last) < below))) return false;
  if (size < Number(flags.min) || size > Number(flags.max)) return false;
  return (
    whole(flags.op).test(op) && whole(flags.dtype).test(dtype) && whole(flags.layout).test(layout)
  );
}

/** @type {(cells: import('./cells.mjs').LoadedCell[]) => Promise<import('./report.mjs').Row[]>} */
async function sweep(cells) {
  const peers = await startPeers();
  const rows = [];
  try {
    for await (const [cell, outcome] of measure(cells, peers, Number(flags.seconds))) {
      rows.push(/** @type {import('./report.mjs').Row} */ ([cell, outcome]));
      saved[cell.id] = outcome;
    }
  } finally {
    peers.stop();
    writeFileSync(SAVED, JSON.stringify(saved));
  }
  console.log(
    `${rows.length} of ${cells.length} cells in ${Math.round(process.uptime())} s, beside ${peers.versions}.`,
  );
  return rows;
}

/** @returns {Promise<void>} */
async function main() {
  if (flags.help) return console.log(USAGE);
  if (flags.busy) return reportBusy(whole(flags.op));
  const cells = (await loadCells(whole(flags.family))).filter(isChosen);
  if (cells.length === 0) return console.log('No cell matches.');
  if (flags.list) return console.log(cells.map(({ id }) => id).join('\n'));
  if (flags.levels) {
    const limits = { below, deadline: Number(flags.seconds) };
    if (!(await compareLevels(cells, whole(flags.family), limits))) process.exitCode = 1;
    return;
  }
  /** @type {import('./report.mjs').Row[]} */
  const rows = flags.saved
    ? cells.flatMap((cell) => {
        const outcome = saved[cell.id];
        return outcome ? [[cell, outcome]] : [];
      })
    : await sweep(cells);
  report(rows, below);
  if (rows.some(([, { fault }]) => fault)) process.exitCode = 1;
}

await main();
