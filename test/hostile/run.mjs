// Calls every export with hostile arguments; see docs/testing.md.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const BATCH = fileURLToPath(new URL('batch.mjs', import.meta.url));
const BATCH_CALLS = 100_000;

const { values: options } = parseArgs({
  options: {
    calls: { type: 'string', default: '1000000' },
    seed: { type: 'string', default: '1' },
    only: { type: 'string', default: '' },
    patience: { type: 'string', default: '30' },
  },
});

function lastCallIn(folder) {
  const journal = join(folder, 'journal');
  return existsSync(journal) ? readFileSync(journal, 'utf8').split('\0')[0] : '';
}

/** Counts ticks and not time, so that a machine that sleeps is no hang. */
function killIfStuck(child, folder) {
  let [last, ticks] = ['', 0];
  return setInterval(() => {
    const call = lastCallIn(folder);
    ticks = call === last && call !== '' ? ticks + 1 : 0;
    last = call;
    if (ticks >= Number(options.patience)) child.kill('SIGKILL');
  }, 1000);
}

async function runBatch(seed, calls) {
  const folder = mkdtempSync(join(tmpdir(), 'stridewise-hostile-'));
  const child = spawn(process.execPath, [BATCH, seed, calls, options.only], { cwd: folder });
  const watchdog = killIfStuck(child, folder);
  try {
    const streams = [text(child.stdout), text(child.stderr)];
    const [stdout, stderr, [status, signal]] = await Promise.all([
      ...streams,
      once(child, 'close'),
    ]);
    if (status === 0 && stderr === '') return JSON.parse(stdout);
    const fault = child.killed ? 'it hung' : `the process ended with ${signal ?? status}`;
    return { faults: [{ call: lastCallIn(folder), fault: `${fault}\n${stderr.slice(0, 1500)}` }] };
  } finally {
    clearInterval(watchdog);
    rmSync(folder, { recursive: true });
  }
}

const total = { calls: 0, results: 0, errors: {}, faults: 0, targets: 0 };
const neverSucceeded = new Set();
const shown = new Set();
for (let done = 0; done < Number(options.calls); done += BATCH_CALLS) {
  const seed = Number(options.seed) + done / BATCH_CALLS;
  const calls = Math.min(BATCH_CALLS, Number(options.calls) - done);
  const report = await runBatch(seed, calls);
  for (const { call, fault } of report.faults) {
    total.faults++;
    const kind = fault.includes('\n    at ')
      ? fault.replace(/\d+\b(?!:)/g, '')
      : fault + /\w+\(/.exec(call);
    if (!shown.has(kind)) console.error(`seed ${seed}, call ${call}\n  ${fault}\n`);
    shown.add(kind);
  }
  if (report.targets === undefined) continue;
  total.calls += calls;
  total.results += report.results;
  total.targets = report.targets;
  for (const name of report.neverSucceeded) neverSucceeded.add(name);
  for (const [code, count] of Object.entries(report.errors)) {
    total.errors[code] = (total.errors[code] ?? 0) + count;
  }
}
console.log(JSON.stringify({ ...total, neverSucceeded: [...neverSucceeded] }, null, 2));
if (total.faults > 0 || neverSucceeded.size > 0) process.exitCode = 1;
