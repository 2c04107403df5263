/** Runs in the clients' process, so that examples/nearest-server.mjs needs no float32 rows. */

import * as nd from 'stridewise';
import { makeQuery, makeRows, WIDTH } from './nearest-rows.mjs';

const NEAREST = 10;
const MOST_SAMPLES = 200;

/**
 * The share of the true 10 nearest rows that the server gave, in answers from all through the run.
 *
 * @param {import('./nearest-index.mjs').Answer[]} answers By the serial number of the query.
 * @param {number} count How many rows the index had at the end.
 * @returns {{ recall: number, sampled: number }}
 */
export function measureRecall(answers, count) {
  const rows = nd.asarray(makeRows(0, count), { shape: [count, WIDTH] });
  const sampled = Math.min(MOST_SAMPLES, answers.length);
  let wanted = 0;
  let given = 0;
  for (let sample = 0; sample < sampled; sample++) {
    const serial = Math.floor((sample * answers.length) / sampled);
    const { indices, searched } = answers[serial];
    const exact = nd.scope(() => {
      // Rows that were added after that search began could not be in its answer.
      const scores = nd.matmul(rows.get(nd.slice(0, searched)), makeQuery(serial));
      return nd.topK(scores, Math.min(NEAREST, searched)).indices.toTypedArray();
    });
    wanted += exact.length;
    given += exact.filter((row) => indices.includes(Number(row))).length;
  }
  return { recall: given / wanted, sampled };
}
