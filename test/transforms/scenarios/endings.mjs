// Ends a process, or its workers, while jobs are running and queued.
import { writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import * as nd from 'stridewise';

const WAVES = 2;

/** Jobs that would take minutes, behind short ones that keep finishing. */
function startJobs() {
  const row = nd.arange(2 ** 16);
  const again = () => nd.offload(() => row.add(1).sort()).then(again);
  again();
  for (let i = 0; i < 3; i++) {
    nd.offload(() =>
      nd
        .broadcastTo(row, [2 ** 21, row.size])
        .exp()
        .log()
        .tanh()
        .sum(),
    );
  }
}

/**
 * @param {string} ending
 * @param {number} delay
 * @returns {Promise<void>}
 */
async function runWorker(ending, delay) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { ending, delay } });
  const exited = new Promise((resolve) => worker.once('exit', resolve));
  if (ending === 'throw in worker') worker.on('error', () => {});
  await new Promise((resolve) => worker.once('message', resolve));
  if (ending === 'terminate') await sleep(delay).then(() => worker.terminate());
  if (ending === 'abandon') worker.unref();
  else if (ending !== 'exit over workers') await exited;
}

/** @type {(value: unknown) => unknown} */
const print = (value) => writeSync(1, JSON.stringify(value));

if (!isMainThread) {
  startJobs();
  parentPort?.postMessage('started');
  await sleep(workerData.delay);
  if (workerData.ending === 'exit in worker') process.exit(0);
  if (workerData.ending === 'throw in worker') throw new Error('uncaught');
} else {
  const [ending = '', delay = '0'] = process.argv.slice(2);
  if (ending === 'exit') {
    startJobs();
    if (delay !== '0') await sleep(Number(delay));
  } else {
    for (let wave = 0; wave < WAVES; wave++) {
      await Promise.all([runWorker(ending, wave), runWorker(ending, 3 + 5 * wave)]);
    }
  }
  const areThreadsFree = !['exit', 'exit over workers', 'abandon'].includes(ending);
  print((areThreadsFree ? await nd.offload(() => nd.ones(3).sum()) : nd.ones(3).sum()).item());
  if (ending === 'exit' || ending === 'exit over workers') process.exit(0);
}
