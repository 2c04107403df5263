/** Exact nearest neighbours, in an index of each kind. */

import { fileURLToPath } from 'node:url';
import * as nd from 'stridewise';

const K = 10;

/** The dtypes of the queries and of the rows. */
const KINDS = /** @type {const} */ ({
  float32: ['float32', 'float32'],
  float16: ['float32', 'float16'],
  int8: ['int8', 'int8'],
  'packed bits': ['uint8', 'uint8'],
});

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'The ten nearest rows',
  order: 10,
  goal: { mean: 1.6, worst: 1 },
  peers: ['torch', 'faiss'],
  workloads(pick) {
    const [count, width] = pick([200_000, 384], [173_003, 440]);
    return Object.entries(KINDS).flatMap(([kind, [queryType, rowType]]) =>
      [1, pick(32, 27)].map((queryCount) => {
        const isPacked = rowType === 'uint8';
        const depth = isPacked ? width / 8 : width;
        return {
          name: `${kind}, ${queryCount === 1 ? 'one query' : 'many queries'}`,
          inputs: {
            queries: { shape: [queryCount, depth], dtype: queryType },
            rows: { shape: [count, depth], dtype: rowType },
          },
          ours: ({ queries, rows }) =>
            nd.nearest(queries, rows, K, { metric: isPacked ? 'hamming' : 'dot' }),
          pythonFile: fileURLToPath(new URL('search.py', import.meta.url)),
          pythonSetup: {
            torch: `search = torch_search(queries, rows, ${K})`,
            faiss: 'index = faiss_index(rows)',
          },
          torch: isPacked ? null : 'search()',
          // faiss reads narrow rows again for each query, which takes it seconds.
          faiss: queryCount > 1 && /16|int8/.test(kind) ? null : `index.search(queries, ${K})`,
          tolerance: 1e-5,
          // The peers break ties in other ways.
          compare: [0],
        };
      }),
    );
  },
};
