/**
 * The load for examples/nearest-server.mjs, which starts it. Many clients search without pause,
 * while one more adds rows. Afterwards, a sample of the answers is compared with an exact search.
 */

import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { measureRecall } from './nearest-recall.mjs';
import { makeQuery, makeRows } from './nearest-rows.mjs';

const ROWS_PER_ADDITION = 250;
const MILLISECONDS_PER_ADDITION = 250;

const [port, rows, clients, seconds] = process.argv.slice(2).map(Number);
const agent = new Agent({ keepAlive: true });
const deadline = performance.now() + seconds * 1000;

/**
 * @param {string} path
 * @param {Float32Array} vectors
 * @returns {Promise<{ status?: number, body: any }>}
 */
async function post(path, vectors) {
  /** @type {import('node:http').IncomingMessage} */
  const reply = await new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, path, method: 'POST', agent }, resolve)
      .on('error', reject)
      .end(new Uint8Array(vectors.buffer));
  });
  return { status: reply.statusCode, body: await json(reply) };
}

/**
 * @param {Float32Array} query
 * @returns {Promise<import('./nearest-index.mjs').Answer>}
 */
async function search(query) {
  const { status, body } = await post('/search', query);
  if (status !== 200) throw new Error(body.error);
  return body;
}

/** @type {import('./nearest-index.mjs').Answer[]} By the serial number of the query. */
const answers = [];
let asked = 0;

/** @returns {Promise<void>} */
async function keepSearching() {
  do {
    const serial = asked++;
    answers[serial] = await search(makeQuery(serial));
  } while (performance.now() < deadline);
}

/**
 * Searches for the last row of each addition as soon as the server has accepted it.
 *
 * @returns {Promise<{ added: number, tried: number, found: number, refusal?: string }>}
 */
async function keepAdding() {
  const tally = { added: 0, tried: 0, found: 0 };
  do {
    const pause = setTimeout(MILLISECONDS_PER_ADDITION);
    const { status, body } = await post('/rows', makeRows(rows + tally.added, ROWS_PER_ADDITION));
    if (status === 507) return { ...tally, refusal: body.error };
    if (status !== 201) throw new Error(body.error);
    tally.added += body.added;

    const newest = body.first + body.added - 1;
    const { indices } = await search(makeRows(newest, 1));
    tally.tried++;
    if (indices[0] === newest) tally.found++;
    await pause;
  } while (performance.now() < deadline);
  return tally;
}

const adding = keepAdding();
await Promise.all([adding, ...Array.from({ length: clients }, keepSearching)]);
agent.destroy();
process.send?.('load ended');

const { added, tried, found, refusal } = await adding;
const { recall, sampled } = measureRecall(answers, rows + added);
console.log(`Added: ${added} rows; the newest came first in ${found} of ${tried} searches`);
if (refusal) console.log(`Refused: ${refusal}`);
console.log(`Recall@10: ${recall.toFixed(3)} against exact float32, over ${sampled} queries`);
if (found < tried) throw new Error('A row that was just added did not come first.');
