// The other side of smoke.mjs: writes to one array, and answers with the sum of another.
import { parentPort } from 'node:worker_threads';
import * as nd from 'stridewise';

parentPort?.on('message', async ([shared, moved]) => {
  nd.fromMessage(shared).set(1, 7);
  const { message, transfer } = nd.toMessage(await nd.offload(() => nd.fromMessage(moved).sum()));
  parentPort?.postMessage(message, transfer);
});
