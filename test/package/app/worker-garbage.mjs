// In a worker, under a mock container limit of 1 GiB, makes arrays that fit only one at a time.
import assert from 'node:assert/strict';
import { isMainThread, Worker } from 'node:worker_threads';

if (isMainThread) {
  new Worker(new URL(import.meta.url));
} else {
  process.constrainedMemory = () => 2 ** 30;
  const nd = await import('stridewise');
  const sumOfOnes = (length) => nd.ones(length, { dtype: 'uint8' }).sum().toNumber();
  assert.deepEqual([6e8, 6e8, 6e8].map(sumOfOnes), [6e8, 6e8, 6e8]);
  assert.throws(() => sumOfOnes(2 ** 30 - 2 ** 23), { code: 'ERR_ND_MEMORY' });
  console.log('passed');
}
