// Uses libuv's pool beside many endless jobs, and prints how many threads they started.
import { readdirSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import * as nd from 'stridewise';

/** @type {() => number} */
const countThreads = () => readdirSync('/proc/self/task').length;

await stat('.');
nd.setNumThreads(Number(process.argv[2]));
const before = countThreads();
const controller = new AbortController();
const endless = () =>
  nd
    .broadcastTo(nd.arange(1024), [2 ** 27, 1024])
    .exp()
    .log()
    .tanh()
    .sum();
const jobs = Array.from({ length: 16 }, () => nd.offload(endless, { signal: controller.signal }));

await sleep(50);
const isPoolFree = (await stat('.')).isDirectory();
const started = countThreads() - before;
controller.abort();
await Promise.allSettled(jobs);
console.log(JSON.stringify({ isPoolFree, started }));
