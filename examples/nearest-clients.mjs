/**
 * The load for examples/nearest-server.mjs, which starts it. Each client asks, again and again, for
 * the rows nearest to one of the server's own, and checks that this row comes first.
 */

import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { WIDTH, writeRow } from './nearest-rows.mjs';

const [port, rows, clients, seconds] = process.argv.slice(2).map(Number);
const agent = new Agent({ keepAlive: true });
const deadline = performance.now() + seconds * 1000;

/**
 * @param {Float32Array} query
 * @returns {Promise<{ indices: number[] }>}
 */
function ask(query) {
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, method: 'POST', agent }, (reply) =>
      resolve(/** @type {Promise<{ indices: number[] }>} */ (json(reply))),
    )
      .on('error', reject)
      .end(new Uint8Array(query.buffer));
  });
}

/** @returns {Promise<void>} */
async function runClient() {
  while (performance.now() < deadline) {
    const row = Math.floor(Math.random() * rows);
    const query = new Float32Array(WIDTH);
    writeRow(query, row);
    const { indices } = await ask(query);
    if (indices[0] !== row) throw new Error(`asked for row ${row}, and got ${indices}`);
  }
}

await Promise.all(Array.from({ length: clients }, runClient));
agent.destroy();
