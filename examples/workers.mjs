/**
 * Searches one table of vectors from a Piscina pool. The table is shared, and each query and
 * result is transferred.
 *
 *     node examples/workers.mjs
 */

import { isMainThread } from 'node:worker_threads';
import { Piscina, transferableSymbol, valueSymbol } from 'piscina';
import * as nd from 'stridewise';

const ROWS = 20_000;
const WIDTH = 32;

/**
 * Runs in a worker.
 * @param {nd.ArrayMessage<'float32'>} query
 */
export default function nearestRow(query) {
  const table = nd.fromMessage(Piscina.workerData);
  const row = nd.scope(() => table.subtract(nd.fromMessage(query)).abs().sum(1).argmin());
  const { message, transfer } = nd.toMessage(row, { move: true });
  return Piscina.move({ [transferableSymbol]: transfer, [valueSymbol]: message });
}

if (isMainThread) {
  const table = nd.share(nd.arange(ROWS * WIDTH, { dtype: 'float32' }).reshape([ROWS, WIDTH]));
  const pool = new Piscina({
    filename: import.meta.url,
    workerData: nd.toMessage(table).message,
    maxThreads: 2,
  });
  const searches = [7, 4242, ROWS - 1].map(async (row) => {
    const { message, transfer } = nd.toMessage(table.get(row).add(0.25), { move: true });
    return nd.fromMessage(await pool.run(message, { transferList: transfer })).item();
  });
  console.log(`Nearest rows: ${(await Promise.all(searches)).join(', ')}`);
  await pool.destroy();
}
