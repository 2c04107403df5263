/** The shortest paths between all pairs of nodes. */

import * as nd from 'stridewise';

/** @type {import('../harness/programs.mjs').Program} */
export function run({ distance }, step) {
  for (let k = 0; k < distance.shape[0]; k++) {
    distance = step(() => nd.minimum(distance, distance.get(':', k, null).add(distance.get(k))));
  }
  return distance;
}
