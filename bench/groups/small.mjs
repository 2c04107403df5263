/** Arrays of about 32 elements, where the cost of the call is the whole cost. */

import * as nd from 'stridewise';
import { tfjsRoll } from '../js-peers/expressions.mjs';

/** @type {(source: string) => { numpy: string, torch: string }} */
const inBoth = (source) => ({ numpy: source, torch: source });

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Ops on about 32 elements',
  order: 7,
  goal: { mean: 3.2, worst: 1.2 },
  workloads(pick) {
    const shape = pick([4, 8], [5, 7]);
    const [rows, columns] = shape;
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
      {
        name: 'add a row',
        inputs: { a: shape, b: [columns] },
        ours: ({ a, b }) => nd.add(a, b),
        ...inBoth('a + b'),
      },
      {
        name: 'add a column',
        inputs: { a: shape, b: [rows, 1] },
        ours: ({ a, b }) => nd.add(a, b),
        ...inBoth('a + b'),
      },
      {
        name: 'add a transposed operand',
        inputs: { a: shape, b: [columns, rows] },
        ours: ({ a, b }) => nd.add(a, b.T),
        ...inBoth('a + b.T'),
      },
      {
        name: 'scale a column',
        inputs: { a: [rows * columns, columns] },
        ours: ({ a }) => a.get(':', 2).multiply(2.5),
        ...inBoth('a[:, 2] * 2.5'),
      },
      {
        name: 'subtract shifted slices',
        inputs: { a: shape },
        ours: ({ a }) => a.get(':, 1:').subtract(a.get(':, :-1')),
        ...inBoth('a[:, 1:] - a[:, :-1]'),
      },
      {
        name: 'view of a row',
        inputs: { a: shape },
        isView: true,
        ours: ({ a }) => a.get(2),
        ...inBoth('a[2]'),
      },
      {
        name: 'view of the interior',
        inputs: { a: shape },
        isView: true,
        ours: ({ a }) => a.get('1:-1, 1:-1'),
        ...inBoth('a[1:-1, 1:-1]'),
      },
      {
        name: 'view by reshape',
        inputs: { a: shape },
        isView: true,
        ours: ({ a }) => a.reshape([-1, 1]),
        ...inBoth('a.reshape(-1, 1)'),
      },
      {
        name: 'view by a computed slice',
        inputs: { a: shape },
        constants: { i: 2 },
        isView: true,
        ours: ({ a, i }) => a.get(i, nd.slice(i + 1, null)),
        ...inBoth('a[i, i + 1:]'),
      },
      {
        name: 'set a row',
        inputs: { a: shape, b: [columns] },
        writes: 'a',
        ours: ({ a, b }) => a.set(2, b),
        ...inBoth('a[2] = b'),
      },
      {
        name: 'set a computed slice',
        inputs: { a: shape, b: [columns] },
        constants: { i: 1 },
        writes: 'a',
        ours: ({ a, b, i }) => a.set(nd.slice(i, i + 2), b),
        ...inBoth('a[i:i + 2] = b'),
      },
      {
        name: 'select by a mask',
        inputs: { a: shape, mask: { shape, dtype: 'bool' } },
        ours: ({ a, mask }) => a.get(mask),
        ...inBoth('a[mask]'),
      },
      {
        name: 'set by a mask',
        inputs: { a: shape, mask: { shape, dtype: 'bool' } },
        writes: 'a',
        ours: ({ a, mask }) => a.set(mask, 0),
        ...inBoth('a[mask] = 0'),
      },
      {
        name: 'compare and choose',
        inputs: { a: shape, b: shape },
        ours: ({ a, b }) => nd.where(a.greater(0), a, b),
        numpy: 'np.where(a > 0, a, b)',
        torch: 'torch.where(a > 0, a, b)',
      },
    ];
  },
};
