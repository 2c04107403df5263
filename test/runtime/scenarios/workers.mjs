// Runs threaded ops in workers that end in the way named, then in the main thread.
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';

const LENGTH = 500_000;
const WORKERS = 3;
const WAVES = 2;

/**
 * Whether many threaded ops on values peculiar to `seed` all came out right.
 *
 * @param {number} seed
 * @returns {Promise<boolean>}
 */
async function compute(seed) {
  // Imported late, so that a worker can be the first to load the addon and the last to leave it.
  const nd = await import('stridewise');
  const x = nd.arange(LENGTH).add(seed);
  for (let i = 0; i < 20; i++) nd.scope(() => void nd.roll(x.add(1), 1, { out: x }));
  return x.data.every((value, i) => value === ((i + LENGTH - 20) % LENGTH) + seed + 20);
}

/**
 * @param {{ ending: string, seed: number }} job
 * @returns {Promise<void>}
 */
async function work({ ending, seed }) {
  parentPort?.postMessage(await compute(seed));
  if (ending === 'exit') process.exit(0);
  if (ending === 'throw') throw new Error('uncaught');
  while (ending === 'terminate' || ending === 'abandon') await compute(seed);
}

/**
 * @param {string} ending
 * @param {number} seed
 * @returns {Promise<boolean>}
 */
async function runWorker(ending, seed) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { ending, seed } });
  const exited = new Promise((resolve) => worker.once('exit', resolve));
  if (ending === 'throw') worker.on('error', () => {});
  const isRight = await new Promise((resolve) => worker.once('message', resolve));
  if (ending === 'terminate') await worker.terminate();
  if (ending === 'abandon') worker.unref();
  else await exited;
  return isRight;
}

if (isMainThread) {
  const ending = process.argv[2] ?? 'return';
  const results = [];
  for (let wave = 0; wave < WAVES; wave++) {
    const running = Array.from({ length: WORKERS }, (_, seed) => runWorker(ending, seed));
    results.push(...(await Promise.all(running)), await compute(WORKERS));
  }
  console.log(JSON.stringify(results));
} else {
  await work(workerData);
}
