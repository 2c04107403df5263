/** Expressions of several ops. One group runs them as plain code, and another under `compile`. */

import * as nd from 'stridewise';

/** @typedef {import('./harness/groups.mjs').Workload} Workload */

/**
 * A workload whose stridewise side is `compute`, which takes the inputs in their order.
 *
 * @typedef {Omit<Workload, 'ours'> & { compute: (...inputs: nd.NDArray[]) => nd.NDArray }} Expression
 */

const GELU_SCALE = Math.sqrt(2 / Math.PI);
const EARTH_DIAMETER = 12_742;

/**
 * @param {(library: string) => string} write Gives the source, from the name of a library's module.
 * @returns {Pick<Workload, 'numpy' | 'torch' | 'jaxJit'>}
 */
const inPython = (write) => ({ numpy: write('np'), torch: write('torch'), jaxJit: write('jnp') });

/** @type {(shape: number[]) => Omit<Expression, 'name'>} */
const polynomial = (shape) => ({
  inputs: { x: shape },
  compute: (x) => x.multiply(0.5).add(1.5).multiply(x).add(2.5).multiply(x),
  ...inPython(() => '((x * 0.5 + 1.5) * x + 2.5) * x'),
  numpyTs: 'tmp(tmp(tmp(tmp(x.multiply(0.5)).add(1.5)).multiply(x)).add(2.5)).multiply(x)',
  tfjs: 'tf.mul(tf.add(tf.mul(tf.add(tf.mul(x, 0.5), 1.5), x), 2.5), x)',
  jax: 'x.ref.mul(0.5).add(1.5).mul(x.ref).add(2.5).mul(x)',
  // JAX may round a product and a sum as one step.
  tolerance: 1e-6,
});

/**
 * @param {import('./harness/groups.mjs').Pick} pick
 * @returns {Expression[]}
 */
export function listExpressions(pick) {
  const matrix = pick([2048, 1536], [1999, 1621]);
  const [rows, width] = pick([20_000, 384], [21_001, 371]);
  const [tokens, features] = pick([4096, 768], [4001, 793]);
  const angles = [pick(1_000_000, 1_093_711)];
  return [
    { name: 'polynomial', ...polynomial(matrix) },
    { name: 'mid-sized polynomial', ...polynomial(pick([256, 384], [271, 353])) },
    {
      name: 'tanh GELU',
      inputs: { x: { shape: matrix, range: [-4, 4] } },
      compute(x) {
        const inner = x.add(x.multiply(0.044715).multiply(x).multiply(x)).multiply(GELU_SCALE);
        return x.multiply(0.5).multiply(inner.tanh().add(1));
      },
      ...inPython((np) => `0.5 * x * (1 + ${np}.tanh(${GELU_SCALE} * (x + 0.044715 * x * x * x)))`),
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
      compute: (x, q) => x.subtract(q).power(2).sum(1),
      ...inPython(() => '((x - q) ** 2).sum(1)'),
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
      compute: (image, mean, std) =>
        image.astype('float32').subtract(mean).divide(std).transpose([2, 0, 1]).copy(),
      numpy: 'np.ascontiguousarray(((image.astype(np.float32) - mean) / std).transpose(2, 0, 1))',
      torch: '((image.float() - mean) / std).permute(2, 0, 1).contiguous()',
      jaxJit: '((image.astype(jnp.float32) - mean) / std).transpose(2, 0, 1)',
      numpyTs: `{
        const scaled = tmp(tmp(tmp(image.astype("float32")).subtract(mean)).divide(std));
        return np.ascontiguousarray(tmp(scaled.transpose([2, 0, 1])));
      }`,
      tfjs: 'tf.transpose(tf.div(tf.sub(tf.cast(image, "float32"), mean), std), [2, 0, 1])',
      jax: 'image.astype(np.float32).sub(mean).div(std).transpose([2, 0, 1])',
      tolerance: 1e-6,
    },
    {
      name: 'five-point stencil',
      inputs: { u: matrix },
      compute: (u) =>
        u
          .get(':-2, 1:-1')
          .add(u.get('2:, 1:-1'))
          .add(u.get('1:-1, :-2'))
          .add(u.get('1:-1, 2:'))
          .subtract(u.get('1:-1, 1:-1').multiply(4)),
      ...inPython(
        () => 'u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]',
      ),
      tolerance: 1e-6,
    },
    {
      name: 'haversine',
      inputs: { lat1: angles, lon1: angles, lat2: angles, lon2: angles },
      compute(lat1, lon1, lat2, lon2) {
        const north = lat2.subtract(lat1).divide(2).sin().power(2);
        const east = lon2.subtract(lon1).divide(2).sin().power(2);
        const haversine = north.add(lat1.cos().multiply(lat2.cos()).multiply(east));
        return haversine.sqrt().arcsin().multiply(EARTH_DIAMETER);
      },
      ...inPython(
        (np) => `${EARTH_DIAMETER} * ${np}.arcsin(${np}.sqrt(
          ${np}.sin((lat2 - lat1) / 2) ** 2
          + ${np}.cos(lat1) * ${np}.cos(lat2) * ${np}.sin((lon2 - lon1) / 2) ** 2))`,
      ),
      tolerance: 1e-5,
    },
    {
      name: 'layer norm by hand',
      inputs: { x: [tokens, features], gain: [features], bias: [features] },
      compute(x, gain, bias) {
        const centred = x.subtract(x.mean(1, { keepdims: true }));
        const deviation = centred.power(2).mean(1, { keepdims: true }).add(1e-5).sqrt();
        return centred.divide(deviation).multiply(gain).add(bias);
      },
      ...inPython(
        (np) => `((centred := x - x.mean(1, keepdims=True))
          / ${np}.sqrt((centred ** 2).mean(1, keepdims=True) + 1e-5) * gain + bias)`,
      ),
      tolerance: 1e-5,
    },
  ];
}
