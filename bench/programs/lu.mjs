/** LU factors with partial pivoting, eliminating one row at a time. */

import * as nd from 'stridewise';

/** @type {import('../harness/programs.mjs').Program} */
export function run({ matrix }, step) {
  const a = matrix.copy();
  const n = a.shape[0];
  for (let k = 0; k < n - 1; k++) {
    step(() => {
      const pivot = k + nd.argmax(nd.abs(a.get(nd.slice(k, null), k))).toNumber();
      a.set([k, pivot], a.get([pivot, k]));
      for (let i = k + 1; i < n; i++) {
        step(() => {
          const factor = Number(a.item(i, k)) / Number(a.item(k, k));
          const rest = nd.slice(k + 1, null);
          a.set(i, rest, a.get(i, rest).subtract(a.get(k, rest).multiply(factor)));
          a.set(i, k, factor);
        });
      }
    });
  }
  return a;
}
