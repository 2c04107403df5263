/** Arrays of about 32 elements, where the cost of the call is the whole cost. */

import * as nd from 'stridewise';
import { tfjsRoll } from '../js-peers/expressions.mjs';

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Ops on about 32 elements',
  order: 7,
  goal: { mean: 3.2, worst: 1.2 },
  workloads(pick) {
    const shape = pick([4, 8], [5, 7]);
    return [
      {
        name: 'add',
        inputs: { a: shape, b: shape },
        ours: ({ a, b }) => nd.add(a, b),
        numpy: 'a + b',
        torch: 'a + b',
        numpyTs: 'np.add(a, b)',
        tfjs: 'tf.add(a, b)',
        jax: 'a.add(b)',
      },
      {
        name: 'scale',
        inputs: { a: shape },
        ours: ({ a }) => nd.multiply(a, 2.5),
        numpy: 'a * 2.5',
        torch: 'a * 2.5',
        numpyTs: 'np.multiply(a, 2.5)',
        tfjs: 'tf.mul(a, 2.5)',
        jax: 'a.mul(2.5)',
      },
      {
        name: 'roll',
        inputs: { a: shape },
        ours: ({ a }) => nd.roll(a, 3, { axis: 1 }),
        numpy: 'np.roll(a, 3, axis=1)',
        torch: 'torch.roll(a, 3, dims=1)',
        numpyTs: 'np.roll(a, 3, 1)',
        tfjs: tfjsRoll('a', 3, 1),
        jax: 'np.roll(a, 3, 1)',
      },
      {
        name: 'tile',
        inputs: { a: shape },
        ours: ({ a }) => nd.tile(a, [2, 2]),
        numpy: 'np.tile(a, (2, 2))',
        torch: 'torch.tile(a, (2, 2))',
        numpyTs: 'np.tile(a, [2, 2])',
        tfjs: 'tf.tile(a, [2, 2])',
        jax: 'np.tile(a, [2, 2])',
      },
    ];
  },
};
