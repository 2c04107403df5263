/** Two chemicals that react and spread on a grid that wraps around (Gray-Scott). */

import * as nd from 'stridewise';

const FEED = 0.04;
const KILL = 0.06;

/** @type {(f: nd.NDArray) => nd.NDArray} */
const laplacian = (f) =>
  nd
    .roll(f, 1, { axis: 0 })
    .add(nd.roll(f, -1, { axis: 0 }))
    .add(nd.roll(f, 1, { axis: 1 }))
    .add(nd.roll(f, -1, { axis: 1 }))
    .subtract(f.multiply(4));

/** @type {import('../harness/programs.mjs').Program} */
export function run({ u, v, iterations }, step) {
  for (let i = 0; i < iterations; i++) {
    step(() => {
      const reaction = u.multiply(v).multiply(v);
      u = u
        .add(laplacian(u).multiply(0.16))
        .subtract(reaction)
        .add(nd.subtract(1, u).multiply(FEED));
      v = v
        .add(laplacian(v).multiply(0.08))
        .add(reaction)
        .subtract(v.multiply(FEED + KILL));
      return [u, v];
    });
  }
  return [u, v];
}
