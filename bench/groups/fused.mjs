/** Expressions that `compile` runs in one pass, as jax-js does; other peers take one for each op. */

import * as nd from 'stridewise';

const GELU_SCALE = Math.sqrt(2 / Math.PI);

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Expressions under compile',
  order: 4,
  goal: { mean: 1.8, worst: 0.95 },
  workloads(pick) {
    const matrix = pick([2048, 1536], [1999, 1621]);
    const [rows, width] = pick([20_000, 384], [21_001, 371]);
    /** @param {string} library */
    const gelu = (library) =>
      `0.5 * x * (1 + ${library}.tanh(${GELU_SCALE} * (x + 0.044715 * x * x * x)))`;
    return [
      {
        name: 'polynomial',
        inputs: { x: matrix },
        setup: () => nd.compile((x) => x.multiply(0.5).add(1.5).multiply(x).add(2.5).multiply(x)),
        ours: ({ x }, f) => f(x),
        numpy: '((x * 0.5 + 1.5) * x + 2.5) * x',
        torch: '((x * 0.5 + 1.5) * x + 2.5) * x',
        numpyTs: 'tmp(tmp(tmp(tmp(x.multiply(0.5)).add(1.5)).multiply(x)).add(2.5)).multiply(x)',
        tfjs: 'tf.mul(tf.add(tf.mul(tf.add(tf.mul(x, 0.5), 1.5), x), 2.5), x)',
        jax: 'x.ref.mul(0.5).add(1.5).mul(x.ref).add(2.5).mul(x)',
      },
      {
        name: 'tanh GELU',
        inputs: { x: { shape: matrix, range: [-4, 4] } },
        setup: () =>
          nd.compile((x) => {
            const inner = x.add(x.multiply(0.044715).multiply(x).multiply(x)).multiply(GELU_SCALE);
            return x.multiply(0.5).multiply(inner.tanh().add(1));
          }),
        ours: ({ x }, f) => f(x),
        numpy: gelu('np'),
        torch: gelu('torch'),
        numpyTs: `{
          const cube = tmp(tmp(tmp(x.multiply(0.044715)).multiply(x)).multiply(x));
          const inner = tmp(tmp(x.add(cube)).multiply(${GELU_SCALE}));
          return tmp(x.multiply(0.5)).multiply(tmp(tmp(inner.tanh()).add(1)));
        }`,
        tfjs: `{
          const inner = tf.mul(tf.add(x, tf.mul(tf.mul(tf.mul(x, 0.044715), x), x)), ${GELU_SCALE});
          return tf.mul(tf.mul(x, 0.5), tf.add(tf.tanh(inner), 1));
        }`,
        jax: `{
          const inner = x.ref.add(x.ref.mul(0.044715).mul(x.ref).mul(x.ref)).mul(${GELU_SCALE});
          return x.mul(0.5).mul(np.tanh(inner).add(1));
        }`,
        tolerance: 1e-6,
      },
      {
        name: 'squared distance to a row',
        inputs: { x: [rows, width], q: [width] },
        setup: () => nd.compile((x, q) => x.subtract(q).power(2).sum(1)),
        ours: ({ x, q }, f) => f(x, q),
        numpy: '((x - q) ** 2).sum(1)',
        torch: '((x - q) ** 2).sum(1)',
        numpyTs: 'tmp(tmp(x.subtract(q)).square()).sum(1)',
        tfjs: 'tf.sum(tf.squaredDifference(x, q), 1)',
        jax: 'np.square(x.sub(q)).sum(1)',
        tolerance: 1e-5,
      },
      {
        name: 'image to normalised CHW',
        inputs: {
          image: { shape: pick([1080, 1920, 3], [1013, 1777, 3]), dtype: 'uint8' },
          mean: { shape: [3], range: [100, 130] },
          std: { shape: [3], range: [50, 60] },
        },
        setup: () =>
          nd.compile((image, mean, std) =>
            image.astype('float32').subtract(mean).divide(std).transpose([2, 0, 1]).copy(),
          ),
        ours: ({ image, mean, std }, f) => f(image, mean, std),
        numpy: 'np.ascontiguousarray(((image.astype(np.float32) - mean) / std).transpose(2, 0, 1))',
        torch: '((image.float() - mean) / std).permute(2, 0, 1).contiguous()',
        numpyTs: `{
          const scaled = tmp(tmp(tmp(image.astype("float32")).subtract(mean)).divide(std));
          return np.ascontiguousarray(tmp(scaled.transpose([2, 0, 1])));
        }`,
        tfjs: 'tf.transpose(tf.div(tf.sub(tf.cast(image, "float32"), mean), std), [2, 0, 1])',
        jax: 'image.astype(np.float32).sub(mean).div(std).transpose([2, 0, 1])',
      },
    ];
  },
};
