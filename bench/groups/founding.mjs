/** Broadcasting, roll, tile, reshape and diagonals, on arrays large enough for layout to matter. */

import * as nd from 'stridewise';
import { tfjsRoll } from '../js-peers/expressions.mjs';

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Broadcasting, roll, tile, reshape and diagonals',
  order: 5,
  goal: { mean: 2.8, worst: 1 },
  workloads(pick) {
    const [rows, columns] = pick([2048, 1536], [1999, 1621]);
    const [height, width] = pick([1080, 1920], [1013, 1777]);
    const channels = pick(64, 61);
    const repeats = pick(8, 7);
    return [
      {
        name: 'add a row',
        inputs: { a: [rows, columns], b: [columns] },
        ours: ({ a, b }) => nd.add(a, b),
        numpy: 'a + b',
        torch: 'a + b',
        numpyTs: 'np.add(a, b)',
        tfjs: 'tf.add(a, b)',
        jax: 'a.add(b)',
      },
      {
        name: 'add a transposed operand',
        inputs: { a: [rows, columns], b: [columns, rows] },
        ours: ({ a, b }) => nd.add(a, b.T),
        numpy: 'a + b.T',
        torch: 'a + b.T',
        numpyTs: 'np.add(a, tmp(b.T))',
        tfjs: 'tf.add(a, tf.transpose(b))',
        jax: 'a.add(b.transpose())',
      },
      {
        name: 'add a column',
        inputs: pick({ a: [256, 384], b: [256, 1] }, { a: [271, 353], b: [271, 1] }),
        ours: ({ a, b }) => nd.add(a, b),
        numpy: 'a + b',
        torch: 'a + b',
        numpyTs: 'np.add(a, b)',
        tfjs: 'tf.add(a, b)',
        jax: 'a.add(b)',
      },
      {
        name: 'subtract from pixels',
        inputs: { a: [height, width, 3], b: [3] },
        ours: ({ a, b }) => nd.subtract(a, b),
        numpy: 'a - b',
        torch: 'a - b',
        numpyTs: 'np.subtract(a, b)',
        tfjs: 'tf.sub(a, b)',
        jax: 'a.sub(b)',
      },
      {
        name: 'broadcastAlong channels',
        inputs: { a: pick([16, channels, 56, 56], [17, channels, 53, 59]), b: [channels] },
        ours: ({ a, b }) => nd.broadcastAlong('add', a, b, 1),
        numpy: 'a + b[:, None, None]',
        torch: 'a + b[:, None, None]',
        numpyTs: 'np.add(a, tmp(b.reshape(-1, 1, 1)))',
        tfjs: 'tf.add(a, tf.reshape(b, [-1, 1, 1]))',
        jax: 'a.add(b.reshape([-1, 1, 1]))',
      },
      {
        name: 'roll flat',
        inputs: { a: [rows, columns] },
        ours: ({ a }) => nd.roll(a, 12345),
        numpy: 'np.roll(a, 12345)',
        torch: 'torch.roll(a, 12345)',
        numpyTs: 'np.roll(a, 12345)',
        tfjs: `tf.reshape(${tfjsRoll('tf.reshape(a, [-1])', 12345, 0)}, a.shape)`,
        jax: 'np.roll(a, 12345)',
      },
      {
        name: 'roll two middle axes',
        inputs: { a: pick([8, 56, 56, 96], [9, 53, 59, 91]) },
        ours: ({ a }) => nd.roll(a, [-3, -3], { axis: [1, 2] }),
        numpy: 'np.roll(a, (-3, -3), axis=(1, 2))',
        torch: 'torch.roll(a, (-3, -3), dims=(1, 2))',
        numpyTs: 'np.roll(a, [-3, -3], [1, 2])',
        tfjs: tfjsRoll(tfjsRoll('a', -3, 1), -3, 2),
        jax: 'np.roll(a, [-3, -3], [1, 2])',
      },
      {
        name: 'roll short rows',
        inputs: { a: pick([500_000, 5], [371_293, 7]) },
        ours: ({ a }) => nd.roll(a, 2, { axis: 1 }),
        numpy: 'np.roll(a, 2, axis=1)',
        torch: 'torch.roll(a, 2, dims=1)',
        numpyTs: 'np.roll(a, 2, 1)',
        tfjs: tfjsRoll('a', 2, 1),
        jax: 'np.roll(a, 2, 1)',
      },
      {
        name: 'tile a block',
        inputs: { a: pick([256, 384], [251, 397]) },
        ours: ({ a }) => nd.tile(a, [8, 4]),
        numpy: 'np.tile(a, (8, 4))',
        torch: 'torch.tile(a, (8, 4))',
        numpyTs: 'np.tile(a, [8, 4])',
        tfjs: 'tf.tile(a, [8, 4])',
        jax: 'np.tile(a, [8, 4])',
      },
      {
        name: 'tile a column',
        inputs: { a: pick([400_000, 1], [430_007, 1]) },
        ours: ({ a }) => nd.tile(a, [1, repeats]),
        numpy: `np.tile(a, (1, ${repeats}))`,
        torch: `torch.tile(a, (1, ${repeats}))`,
        numpyTs: `np.tile(a, [1, ${repeats}])`,
        tfjs: `tf.tile(a, [1, ${repeats}])`,
        jax: `np.tile(a, [1, ${repeats}])`,
      },
      {
        name: 'flatten a transposed matrix',
        inputs: { a: [rows, columns] },
        ours: ({ a }) => nd.reshape(a.T, [-1]),
        numpy: 'a.T.reshape(-1)',
        torch: 'a.T.reshape(-1)',
        numpyTs: 'tmp(a.T).flatten()',
        tfjs: 'tf.reshape(tf.transpose(a), [-1])',
        jax: 'a.transpose().reshape([-1])',
      },
      {
        name: 'HWC to CHW',
        inputs: { a: { shape: [height, width, 3], dtype: 'uint8' } },
        ours: ({ a }) => a.transpose([2, 0, 1]).copy(),
        numpy: 'np.ascontiguousarray(a.transpose(2, 0, 1))',
        torch: 'a.permute(2, 0, 1).contiguous()',
        numpyTs: 'np.ascontiguousarray(tmp(a.transpose([2, 0, 1])))',
        tfjs: 'tf.transpose(a, [2, 0, 1])',
        jax: 'a.transpose([2, 0, 1])',
      },
      {
        name: 'matrixDiagPart',
        inputs: { a: pick([8192, 16, 16], [8209, 15, 17]) },
        ours: ({ a }) => nd.matrixDiagPart(a),
        numpy: 'a.diagonal(axis1=-2, axis2=-1).copy()',
        torch: 'a.diagonal(dim1=-2, dim2=-1).contiguous()',
        numpyTs: 'np.ascontiguousarray(tmp(np.diagonal(a, 0, 1, 2)))',
        tfjs: `{
          const [count, rows, columns] = a.shape;
          const steps = tf.range(0, rows * columns, columns + 1, 'int32');
          return tf.gather(tf.reshape(a, [count, -1]), steps, 1);
        }`,
        jax: 'np.diagonal(a, 0, 1, 2)',
      },
    ];
  },
};
