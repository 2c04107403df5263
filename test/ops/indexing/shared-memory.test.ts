// Indices and masks that another thread changes while an op reads them.

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import * as nd from 'stridewise';

const FLIPPER = `
  const { parentPort, workerData: { target, values } } = require('node:worker_threads');
  parentPort.postMessage('started');
  for (;;) for (const value of values) target.fill(value);`;

async function whileFlipping<T>(
  target: { fill(value: T): unknown },
  values: T[],
  check: () => void,
): Promise<void> {
  const worker = new Worker(FLIPPER, { eval: true, workerData: { target, values } });
  try {
    await once(worker, 'message');
    for (let turn = 0; turn < 300; turn++) {
      // Leaves -1 in the pool, where an element left unwritten would show it.
      nd.scope(() => void nd.full(20_000, -1));
      nd.scope(check);
    }
  } finally {
    await worker.terminate();
  }
}

const hasStale = (x: nd.NDArray<'float64'>) => x.toTypedArray().includes(-1);

test('a changing mask leaves no stale element', async () => {
  const flags = new Uint8Array(new SharedArrayBuffer(20_000));
  const mask = nd.frombuffer(flags, { dtype: 'bool' });
  const x = nd.ones(flags.length);
  await whileFlipping(flags, [0, 1], () => expect(hasStale(x.get(mask))).toBe(false));
});

test('changing indices are refused or stay in bounds', async () => {
  const indices = new BigInt64Array(new SharedArrayBuffer(8 * 20_000));
  const memory = new Float64Array([-1, 1, 1, -1]);
  const x = nd.asarray(memory.subarray(1, 3));
  const allowingBadIndex = (run: () => void) => {
    try {
      run();
    } catch (error) {
      if ((error as { code?: string }).code !== 'ERR_ND_INDEX') throw error;
    }
  };
  await whileFlipping(indices, [0n, 1n, 1n, 2n, 0n, 1n, 1n, 2n ** 40n], () => {
    allowingBadIndex(() => expect(hasStale(x.take(indices))).toBe(false));
    allowingBadIndex(() => x.set(indices, 1));
    allowingBadIndex(() => x.scatter(indices, 1, { op: 'max', out: x }));
  });
  expect([...memory]).toEqual([-1, 1, 1, -1]);
});
