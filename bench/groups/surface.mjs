/** The everyday functions: math, reductions, scans, sorting and masks. */

import * as nd from 'stridewise';

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Surface',
  goal: { mean: 1.6, worst: 0.85 },
  workloads(pick) {
    const matrix = pick([2048, 1536], [1999, 1621]);
    const long = pick([1_000_000], [1_234_577]);
    return [
      {
        name: 'exp',
        inputs: { a: { shape: matrix, range: [-10, 10] } },
        ours: ({ a }) => nd.exp(a),
        numpy: 'np.exp(a)',
        torch: 'torch.exp(a)',
        tolerance: 1e-6,
      },
      {
        name: 'tanh',
        inputs: { a: { shape: matrix, range: [-4, 4] } },
        ours: ({ a }) => nd.tanh(a),
        numpy: 'np.tanh(a)',
        torch: 'torch.tanh(a)',
        tolerance: 1e-6,
      },
      {
        name: 'log, float64',
        inputs: { a: { shape: matrix, dtype: 'float64', range: [0.001, 1000] } },
        ours: ({ a }) => nd.log(a),
        numpy: 'np.log(a)',
        torch: 'torch.log(a)',
        tolerance: 1e-14,
      },
      {
        name: 'sum of all',
        inputs: { a: { shape: matrix, range: [0, 1] } },
        ours: ({ a }) => nd.sum(a),
        numpy: 'a.sum()',
        torch: 'a.sum()',
        tolerance: 1e-5,
      },
      {
        name: 'sum of columns',
        inputs: { a: { shape: matrix, range: [0, 1] } },
        ours: ({ a }) => nd.sum(a, 0),
        numpy: 'a.sum(0)',
        torch: 'a.sum(0)',
        tolerance: 1e-4,
      },
      {
        name: 'mean of points',
        inputs: { a: { shape: [...long, 3], range: [0, 1] } },
        ours: ({ a }) => nd.mean(a, 0),
        numpy: 'a.mean(0)',
        torch: 'a.mean(0)',
        tolerance: 1e-3,
      },
      {
        name: 'var of rows',
        inputs: { a: matrix },
        ours: ({ a }) => nd.var(a, 1),
        numpy: 'a.var(1)',
        torch: 'a.var(1, correction=0)',
        tolerance: 1e-5,
      },
      {
        name: 'argmax of rows',
        inputs: { a: matrix },
        ours: ({ a }) => nd.argmax(a, 1),
        numpy: 'a.argmax(1)',
        torch: 'a.argmax(1)',
      },
      {
        name: 'cumsum of rows',
        inputs: { a: matrix },
        ours: ({ a }) => nd.cumsum(a, 1),
        numpy: 'a.cumsum(1)',
        torch: 'a.cumsum(1)',
        tolerance: 1e-4,
      },
      {
        name: 'softmax of rows',
        inputs: { a: { shape: matrix, range: [-5, 5] } },
        ours: ({ a }) => nd.softmax(a),
        numpy: 'scipy.special.softmax(a, axis=-1)',
        torch: 'torch.softmax(a, -1)',
        tolerance: 1e-5,
      },
      {
        name: 'sort',
        inputs: { a: long },
        ours: ({ a }) => nd.sort(a),
        numpy: 'np.sort(a)',
        torch: 'torch.sort(a).values',
      },
      {
        name: 'argsort',
        inputs: { a: long },
        ours: ({ a }) => nd.argsort(a),
        numpy: 'np.argsort(a, stable=True)',
        torch: 'torch.argsort(a, stable=True)',
      },
      {
        name: 'top 10',
        inputs: { a: long },
        ours: ({ a }) => nd.topK(a, 10).values,
        numpy: 'np.sort(np.partition(a, -10)[-10:])[::-1].copy()',
        torch: 'torch.topk(a, 10).values',
      },
      {
        name: 'boolean mask',
        inputs: { a: matrix, mask: { shape: matrix, dtype: 'bool' } },
        ours: ({ a, mask }) => a.get(mask),
        numpy: 'a[mask]',
        torch: 'a[mask]',
      },
    ];
  },
};
