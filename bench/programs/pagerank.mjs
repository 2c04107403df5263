/** PageRank over a list of links. */

import * as nd from 'stridewise';

const DAMPING = 0.85;

/** @type {import('../harness/programs.mjs').Program} */
export function run({ sources, targets, iterations }, step) {
  const n = Math.max(sources.max().toNumber(), targets.max().toNumber()) + 1;
  const degree = nd.maximum(nd.bincount(sources, { minlength: n }), 1);
  /** @type {nd.NDArray} */
  let rank = nd.full(n, 1 / n);
  for (let i = 0; i < iterations; i++) {
    rank = step(() => {
      const received = nd.bincount(targets, {
        weights: rank.divide(degree).get(sources),
        minlength: n,
      });
      return received.multiply(DAMPING).add((1 - DAMPING) / n);
    });
  }
  return rank;
}
