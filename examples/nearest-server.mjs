/**
 * An HTTP server that finds the 10 rows nearest to a query, by cosine, and measures itself.
 *
 *     node examples/nearest-server.mjs [--eager] [--rows 200000] [--clients 32] [--seconds 10]
 *
 * A request's body is the query, as 384 float32 values. The server listens on 127.0.0.1, starts its
 * clients in a second process, and stops when they do.
 */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import * as nd from 'stridewise';
import { WIDTH, writeRow } from './nearest-rows.mjs';

const NEAREST = 10;
const QUERY_BYTES = WIDTH * Float32Array.BYTES_PER_ELEMENT;
const ROWS_PER_BATCH = 1000;
const GRACE_SECONDS = 30;

const { values: options } = parseArgs({
  options: {
    eager: { type: 'boolean', default: false },
    rows: { type: 'string', default: '200000' },
    clients: { type: 'string', default: '32' },
    seconds: { type: 'string', default: '10' },
  },
});

/**
 * Filled with `set`, so that the matrix stays private and jobs read it without a copy.
 *
 * @param {number} rows
 * @returns {nd.NDArray<'float32'>}
 */
function makeMatrix(rows) {
  const matrix = nd.zeros([rows, WIDTH], { dtype: 'float32' });
  const batch = new Float32Array(ROWS_PER_BATCH * WIDTH);
  for (let first = 0; first < rows; first += ROWS_PER_BATCH) {
    const count = Math.min(ROWS_PER_BATCH, rows - first);
    for (let row = 0; row < count; row++) writeRow(batch.subarray(row * WIDTH), first + row);
    const values = nd.asarray(batch.subarray(0, count * WIDTH), { shape: [count, WIDTH] });
    matrix.set(`${first}:${first + count}`, values);
  }
  return matrix;
}

const matrix = makeMatrix(Number(options.rows));
let answered = 0;

/**
 * @param {import('node:http').IncomingMessage} request
 * @param {import('node:http').ServerResponse} response
 * @returns {Promise<void>}
 */
async function answer(request, response) {
  if (Number(request.headers['content-length']) !== QUERY_BYTES) {
    response.writeHead(400).end(`The body must have ${QUERY_BYTES} bytes.\n`);
    return;
  }
  const query = nd.frombuffer(await buffer(request), { dtype: 'float32' });
  const search = () => nd.topK(nd.matmul(matrix, query), NEAREST);
  const best = options.eager ? nd.scope(search) : await nd.offload(search);
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(best));
  answered++;
}

const server = createServer((request, response) => {
  answer(request, response).catch((error) => response.destroy(error));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());

const script = fileURLToPath(new URL('nearest-clients.mjs', import.meta.url));
const clients = spawn(
  process.execPath,
  [script, `${port}`, options.rows, options.clients, options.seconds],
  { stdio: 'inherit', timeout: Math.ceil(Number(options.seconds) + GRACE_SECONDS) * 1000 },
);
const exited = once(clients, 'exit');
await Promise.race([once(server, 'connection'), exited]);

// Each sample includes the 1 ms between samples.
const delay = monitorEventLoopDelay({ resolution: 1 });
delay.enable();
const start = performance.now();
/** @type {() => number} */
const elapsed = () => (performance.now() - start) / 1000;
/** @type {(nanoseconds: number) => string} */
const inMilliseconds = (nanoseconds) => `${(nanoseconds / 1e6).toFixed(1)} ms`;

const ticker = setInterval(() => {
  const resident = (process.memoryUsage.rss() / 2 ** 20).toFixed(0);
  console.log(
    `${elapsed().toFixed(0).padStart(3)} s: ${answered} answered, ${resident} MiB resident`,
  );
}, 1000);
const [status] = await exited;
clearInterval(ticker);
delay.disable();
server.close();

const [median, p99, worst] = [50, 99, 100].map((rank) => inMilliseconds(delay.percentile(rank)));
console.log(`Mode: ${options.eager ? 'eager' : 'offload'}, on ${nd.getNumThreads()} threads`);
console.log(`Throughput: ${(answered / elapsed()).toFixed(0)} requests/s`);
console.log(`Event-loop delay: median ${median}, p99 ${p99}, worst ${worst}`);
process.exitCode = status === 0 ? 0 : 1;
