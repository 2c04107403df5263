/** The best value for each capacity of a knapsack, as a recurrence over the items. */

import * as nd from 'stridewise';

const CAPACITY = 10_000;

/** @type {import('../harness/programs.mjs').Program} */
export function run({ weights, values }, step) {
  const best = nd.zeros(CAPACITY + 1);
  for (let i = 0; i < weights.size; i++) {
    step(() => {
      const weight = Number(weights.item(i));
      const taken = best.get(nd.slice(null, -weight)).add(values.item(i));
      best.set(nd.slice(weight, null), nd.maximum(best.get(nd.slice(weight, null)), taken));
    });
  }
  return best;
}
