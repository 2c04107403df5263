// Works for as long as each message says, then collects its garbage and answers with its counts.

import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import * as nd from 'stridewise';
import { Dice } from '../support/dice.mjs';
import { TASKS } from './tasks.mjs';

const dice = new Dice(workerData.seed);
const counts = Object.fromEntries(Object.keys(TASKS).map((name) => [name, 0]));

parentPort.on('message', async (milliseconds) => {
  for (const end = performance.now() + milliseconds; performance.now() < end; ) {
    const name = dice.pick(Object.keys(TASKS));
    await TASKS[name](dice);
    counts[name]++;
  }
  // Jobs start in order, so the aborted ones are on their way out when this has run.
  await nd.offload(() => nd.ones(1));
  for (let pass = 0; pass < 3; pass++) {
    await sleep(20);
    nd.trim();
    globalThis.gc();
  }
  const { heapUsed, external } = process.memoryUsage();
  parentPort.postMessage({ counts, liveBytes: heapUsed + external });
});
