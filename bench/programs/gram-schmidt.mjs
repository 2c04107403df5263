/** QR factors by the modified Gram-Schmidt process. */

import * as nd from 'stridewise';

/** @type {import('../harness/programs.mjs').Program} */
export function run({ matrix }, step) {
  const q = matrix.copy();
  const n = q.shape[1];
  const r = nd.zeros([n, n]);
  for (let k = 0; k < n; k++) {
    step(() => {
      const rest = nd.slice(k + 1, null);
      r.set(k, k, nd.linalg.norm(q.get(':', k)));
      q.set(':', k, q.get(':', k).divide(r.get(k, k)));
      r.set(k, rest, q.get(':', k).matmul(q.get(':', rest)));
      q.set(':', rest, q.get(':', rest).subtract(nd.outer(q.get(':', k), r.get(k, rest))));
    });
  }
  return [q, r];
}
