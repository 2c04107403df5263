// Runs beside an installed package, on Node, Bun or Deno.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import whole, * as nd from 'stridewise';
import { workout } from './workout.mjs';

async function useWorker() {
  const shared = nd.share(nd.zeros(3));
  const moved = nd.toMessage(nd.arange(2 ** 20), { move: true });
  const worker = new Worker(new URL('./worker.mjs', import.meta.url));
  const ended = once(worker, 'exit');
  worker.postMessage([nd.toMessage(shared).message, moved.message], moved.transfer);
  const [reply] = await once(worker, 'message');
  assert.equal(nd.fromMessage(reply).toNumber(), 2 ** 19 * (2 ** 20 - 1));
  assert.deepEqual(shared.toArray(), [0, 7, 0]);
  await worker.terminate();
  await ended;
}

assert.equal(whole, createRequire(import.meta.url)('stridewise'));
await useWorker();
await workout();
console.log('passed', JSON.stringify(nd.info()));
