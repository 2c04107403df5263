/** Forward substitution through a lower triangle. */

import * as nd from 'stridewise';

/** @type {import('../harness/programs.mjs').Program} */
export function run({ lower, b }, step) {
  const x = nd.zerosLike(b);
  for (let i = 0; i < b.size; i++) {
    step(() => {
      const known = lower.get(i, nd.slice(null, i)).matmul(x.get(nd.slice(null, i)));
      x.set(i, b.get(i).subtract(known).divide(lower.get(i, i)));
    });
  }
  return x;
}
