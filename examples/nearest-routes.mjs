/**
 * The HTTP side of examples/nearest-server.mjs. A request's body is vectors of 384 float32 values,
 * and a reply is JSON.
 *
 *     POST /search   one vector           200 { indices, values, searched }
 *     POST /rows     up to 1000 vectors   201 { first, added }, or 507 { error } if they do not fit
 */

import { createServer } from 'node:http';
import { batched } from './nearest-batch.mjs';
import { WIDTH } from './nearest-rows.mjs';

const VECTOR_BYTES = WIDTH * Float32Array.BYTES_PER_ELEMENT;
/** Rows are quantized on the main thread, so one request must not bring too many. */
const MOST_ROWS = 1000;

/** @typedef {{ status: number, body: object }} Reply */
/** @typedef {{ mostVectors: number, handle: (vectors: Float32Array) => Promise<Reply> }} Route */

/** @type {(status: number, error: string) => Reply} */
const refusal = (status, error) => ({ status, body: { error } });

/**
 * @param {import('./nearest-index.mjs').Index} index
 * @returns {Map<string, Route>}
 */
function routesOf(index) {
  const searchOne = batched((/** @type {Float32Array[]} */ queries) => index.search(queries));

  /** @type {Route['handle']} */
  const search = async (query) => ({ status: 200, body: await searchOne(query) });

  /** @type {Route['handle']} */
  const add = async (vectors) => {
    const first = index.count;
    if (index.add(vectors)) return { status: 201, body: { first, added: index.count - first } };
    const room = index.capacity - first;
    return refusal(507, `The index is full: ${room} of its ${index.capacity} rows are free.`);
  };

  return new Map([
    ['POST /search', { mostVectors: 1, handle: search }],
    ['POST /rows', { mostVectors: MOST_ROWS, handle: add }],
  ]);
}

/**
 * @param {Map<string, Route>} routes
 * @param {import('node:http').IncomingMessage} request
 * @returns {Promise<Reply>}
 */
async function replyTo(routes, request) {
  const route = routes.get(`${request.method} ${request.url}`);
  if (!route) return refusal(404, `The routes are ${[...routes.keys()].join(' and ')}.`);

  const count = Number(request.headers['content-length']) / VECTOR_BYTES;
  if (!Number.isInteger(count) || count < 1 || count > route.mostVectors) {
    return refusal(400, `Send vectors of ${VECTOR_BYTES} bytes, at most ${route.mostVectors}.`);
  }
  const vectors = new Float32Array(count * WIDTH);
  const bytes = new Uint8Array(vectors.buffer);
  let received = 0;
  for await (const chunk of request) {
    bytes.set(chunk, received);
    received += chunk.length;
  }
  if (!vectors.every(Number.isFinite)) return refusal(400, 'Every value must be finite.');
  return route.handle(vectors);
}

/**
 * @param {import('./nearest-index.mjs').Index} index
 * @returns {import('node:http').Server}
 */
export function createSearchServer(index) {
  const routes = routesOf(index);
  return createServer(async (request, response) => {
    const { status, body } = await replyTo(routes, request).catch((error) =>
      refusal(500, error.message),
    );
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
}
