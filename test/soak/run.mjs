// Mixed work on several workers, which must end with flat memory and a steady thread count; see
// docs/testing.md. It reads /proc, so it needs Linux.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';

const WORKERS = 4;
const ROUNDS = 30;
const MIB = 2 ** 20;

/** How much the median may rise from the middle third of the rounds to the last. */
const MAX_GROWTH = { residentMiB: 16, liveMiB: 2, threads: 0 };

const { values: options } = parseArgs({
  options: { seconds: { type: 'string', default: '600' }, seed: { type: 'string', default: '1' } },
});

function status(field) {
  const text = readFileSync('/proc/self/status', 'utf8');
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(text)[1]);
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

setFlagsFromString('--expose-gc');
const workers = Array.from({ length: WORKERS }, (_, index) => {
  const workerData = { seed: Number(options.seed) * WORKERS + index };
  return new Worker(new URL('worker.mjs', import.meta.url), { workerData });
});

const samples = [];
let reports = [];
for (let round = 1; round <= ROUNDS; round++) {
  for (const worker of workers) worker.postMessage((1000 * Number(options.seconds)) / ROUNDS);
  // A wrong result is an error in a worker, which rejects this.
  reports = (await Promise.all(workers.map((worker) => once(worker, 'message')))).flat();
  const sample = {
    tasks: sum(reports.flatMap(({ counts }) => Object.values(counts))),
    residentMiB: Math.round(status('VmRSS') / 1024),
    liveMiB: Number((sum(reports.map(({ liveBytes }) => liveBytes)) / MIB).toFixed(1)),
    threads: status('Threads'),
  };
  samples.push(sample);
  console.log(`round ${round}:`, JSON.stringify(sample));
}
await Promise.all(workers.map((worker) => worker.terminate()));

for (const name of Object.keys(reports[0].counts)) {
  console.log(`${name}: ${sum(reports.map(({ counts }) => counts[name]))} tasks`);
}
for (const [measure, most] of Object.entries(MAX_GROWTH)) {
  const [middle, last] = [ROUNDS / 3, (2 * ROUNDS) / 3].map((first) =>
    median(samples.slice(first, first + ROUNDS / 3).map((sample) => sample[measure])),
  );
  const isFlat = last - middle <= most;
  console.log(`${measure}: ${middle}, then ${last}: ${isFlat ? 'steady' : 'GROWING'}`);
  if (!isFlat) process.exitCode = 1;
}
