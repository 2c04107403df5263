// Sends chosen requests to the parts of the example search server, and prints what came back.

import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { batched } from '../../examples/nearest-batch.mjs';
import { Index } from '../../examples/nearest-index.mjs';
import { createSearchServer } from '../../examples/nearest-routes.mjs';
import { makeRows, WIDTH } from '../../examples/nearest-rows.mjs';

async function fillOverHttp() {
  const server = createSearchServer(new Index(5));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // Not `fetch`, which cannot connect under wine.
  const post = async (path, vectors) => {
    const url = `http://127.0.0.1:${server.address().port}${path}`;
    const sent = request(url, { method: 'POST' }).end(new Uint8Array(vectors.buffer));
    const [reply] = await once(sent, 'response');
    return { status: reply.statusCode, ...(await json(reply)) };
  };
  const replies = {
    empty: await post('/search', makeRows(0, 1)),
    unknown: await post('/absent', makeRows(0, 1)),
    malformed: [
      await post('/search', makeRows(0, 2)),
      await post('/rows', new Float32Array(0)),
      await post('/rows', new Float32Array(WIDTH + 1)),
      await post('/rows', makeRows(0, 1001)),
      await post('/rows', makeRows(0, 1).fill(Number.NaN, -1)),
    ],
    accepted: await post('/rows', makeRows(0, 3)),
    tooMany: await post('/rows', makeRows(3, 3)),
    last: await post('/rows', makeRows(3, 2)),
    whenFull: await post('/search', makeRows(4, 1)),
  };
  server.close();
  server.closeAllConnections();
  return replies;
}

async function addBesideSearch() {
  // Above 32 MiB, from which a copy of the index gives a warning.
  const index = new Index(100_000);
  index.add(makeRows(0, 100));
  const row = makeRows(100, 1);
  const pending = index.search([row]);
  index.add(row);
  const [[before], [after]] = await Promise.all([pending, index.search([row])]);
  return { before, after };
}

async function batchBehindFailure() {
  const batches = [];
  const late = [];
  const shout = batched(async (words) => {
    batches.push([...words]);
    if (batches.length > 1) return words.map((word) => word.toUpperCase());
    for (const word of ['b', 'c', 'd']) {
      late.push(shout(word));
      await new Promise(setImmediate);
    }
    throw new Error('failed');
  });
  const first = await shout('a').catch((error) => error.message);
  return { answers: [first, ...(await Promise.all(late))], batches };
}

console.log(
  JSON.stringify({
    http: await fillOverHttp(),
    beside: await addBesideSearch(),
    batching: await batchBehindFailure(),
  }),
);
