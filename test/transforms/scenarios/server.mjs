// Searches an array that grows, with a job always pending. Prints how much the heap grew.

import * as nd from 'stridewise';

const JOBS = 10_000;
const rows = nd.zeros(2 * JOBS + 1).set(0, 1);
let count = 1;
let wrong = 0;

/** @returns {Promise<void>} */
async function searchAndAppend() {
  const expected = count;
  const job = nd.offload(() => rows.get(nd.slice(0, count)).sum());
  rows.set(count++, 1);
  if ((await job).item() !== expected) wrong++;
}

/** @type {Promise<void>[]} */
const pending = [];

/** @returns {Promise<number>} The heap's size afterwards, with jobs still pending. */
async function serve() {
  for (let turn = 0; turn < JOBS; turn++) {
    if (pending.push(searchAndAppend()) > 50) await pending.shift();
  }
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
}

const before = await serve();
const grownBytes = (await serve()) - before;
console.log(JSON.stringify({ grownBytes, wrong }));
