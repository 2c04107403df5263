/**
 * An HTTP server that finds the 10 rows nearest to a query in an int8 index, takes new rows
 * meanwhile, and measures itself. It listens on 127.0.0.1, starts its clients in a second process,
 * and stops when they do.
 *
 *     node examples/nearest-server.mjs [--eager] [--rows 200000] [--capacity <rows + 50000>]
 *                                      [--clients 32] [--seconds 10]
 *
 *     nearest-index.mjs     quantizes, stores and searches the rows: read this one first
 *     nearest-batch.mjs     gathers queries into one search
 *     nearest-routes.mjs    POST /search and POST /rows
 *     nearest-monitor.mjs   memory, throughput and event-loop delay
 *     nearest-clients.mjs   the load, and the check that a new row is found
 *     nearest-recall.mjs    compares answers with an exact float32 search
 *     nearest-rows.mjs      makes the vectors
 */

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import * as nd from 'stridewise';
import { Index } from './nearest-index.mjs';
import { startMonitor } from './nearest-monitor.mjs';
import { createSearchServer } from './nearest-routes.mjs';
import { makeRows } from './nearest-rows.mjs';

const SPARE_ROWS = 50_000;
const ROWS_PER_LOAD = 100;
const GRACE_SECONDS = 120;

const { values: options } = parseArgs({
  options: {
    eager: { type: 'boolean', default: false },
    rows: { type: 'string', default: '200000' },
    capacity: { type: 'string' },
    clients: { type: 'string', default: '32' },
    seconds: { type: 'string', default: '10' },
  },
});
const rows = Number(options.rows);
const capacity = Number(options.capacity ?? rows + SPARE_ROWS);

// A few rows at a time, so that the server never holds them all as float32.
const index = new Index(capacity, { eager: options.eager });
while (index.count < rows) {
  const vectors = makeRows(index.count, Math.min(ROWS_PER_LOAD, rows - index.count));
  if (!index.add(vectors)) throw new RangeError('--capacity must be at least --rows.');
}

const server = createSearchServer(index);
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
console.log(`Mode: ${options.eager ? 'eager' : 'offload'}, on ${nd.getNumThreads()} threads`);

const clients = fork(
  new URL('nearest-clients.mjs', import.meta.url),
  [`${port}`, options.rows, options.clients, options.seconds],
  { timeout: Math.ceil(Number(options.seconds) + GRACE_SECONDS) * 1000 },
);
const exited = once(clients, 'exit');
// The clients say when the load is over, so that their exact search is not timed.
const loadEnded = Promise.race([once(clients, 'message'), exited]);

await Promise.race([once(server, 'connection'), exited]);
const stopMonitor = startMonitor(server, index);
await loadEnded;
stopMonitor();
server.close();

const [status] = await exited;
if (status !== 0) process.exit(1);
