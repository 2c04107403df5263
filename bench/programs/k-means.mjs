/** Lloyd's method for k-means clusters. */

import * as nd from 'stridewise';

const CLUSTERS = 8;

/** @type {import('../harness/programs.mjs').Program} */
export function run({ points, iterations }, step) {
  const centres = points.get(nd.slice(null, CLUSTERS)).copy();
  for (let i = 0; i < iterations; i++) {
    step(() => {
      const distances = points.get(':', null, ':').subtract(centres).power(2).sum(2);
      const labels = distances.argmin(1);
      for (let k = 0; k < CLUSTERS; k++) {
        step(() => {
          centres.set(k, points.get(labels.equal(k)).mean(0));
        });
      }
    });
  }
  return centres;
}
