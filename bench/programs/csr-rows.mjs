/** A sparse matrix in compressed rows, times a vector, one row at a time. */

import * as nd from 'stridewise';

/** @type {import('../harness/programs.mjs').Program} */
export function run({ lengths, columns, values, x }, step) {
  const starts = nd.concatenate([[0], nd.cumsum(lengths)]);
  const y = nd.zeros(lengths.size);
  for (let i = 0; i < lengths.size; i++) {
    step(() => {
      const row = nd.slice(Number(starts.item(i)), Number(starts.item(i + 1)));
      y.set(i, values.get(row).matmul(x.get(columns.get(row))));
    });
  }
  return y;
}
