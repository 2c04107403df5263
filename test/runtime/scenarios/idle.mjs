// Prints how many threads an op started, and the CPU time used in the pause that follows it.
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

const PAUSE_MILLISECONDS = 300;
const [threads, firstLoader] = [Number(process.argv[2]), process.argv[3]];

if (firstLoader === 'worker') {
  const worker = new Worker(new URL(import.meta.resolve('stridewise')));
  await new Promise((resolve) => worker.once('exit', resolve));
}
const nd = await import('stridewise');

/** @type {() => number} */
const countThreads = () => readdirSync('/proc/self/task').length;

nd.setNumThreads(threads);
const before = countThreads();
const x = nd.ones([4e6]);
nd.add(x, x, { out: x });
const started = countThreads() - before;

await sleep(30);
const cpuBefore = process.cpuUsage();
await sleep(PAUSE_MILLISECONDS);
const { user, system } = process.cpuUsage(cpuBefore);
console.log(JSON.stringify({ started, load: (user + system) / 1000 / PAUSE_MILLISECONDS }));
