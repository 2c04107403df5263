// The norms at the sizes where their loops change, and on values that defeat a one-pass variance.

import * as nd from 'stridewise';
import { doubles, expectSame, onEachTeam, randomDense, toNd, worstError } from '../support';

type Norm = (x: nd.NDArray, options?: nd.nn.NormOptions) => nd.NDArray;

const { nn } = nd;
const random = (dtype: nd.DType, shape: number[], seed = 0) =>
  toNd(randomDense(dtype, shape, seed));

/** Each normalizes the rows of a matrix, with a weight and a bias for each column. */
const CENTRED: Record<string, Norm> = {
  layerNorm: nn.layerNorm,
  'groupNorm with the channels first': (x, options) => nn.groupNorm(x, 1, options),
  'groupNorm with the channels last': (x, options) =>
    nn.groupNorm(x, 1, { ...options, layout: 'NHWC' }),
};

describe.each([
  ['float32', 2 ** -23, [-140, -70, 60, 119]],
  ['float64', 2 ** -52, [-1065, -530, 510, 1015]],
] as const)('in %s', (dtype, epsilon, exponents) => {
  function expectNear(actual: nd.NDArray, expected: nd.NDArray): void {
    expect(worstError(actual, doubles(expected), 1) / epsilon).toBeLessThan(24);
  }
  const rootMeanSquare = (x: nd.NDArray) => x.square().mean(-1, { keepdims: true }).sqrt();

  test('rows of each length', () => {
    const lengths = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 49, 255, 257, 1023, 1024];
    for (const length of [...lengths, 1025, 2049, 2 ** 15 - 1, 2 ** 15 + 3]) {
      const x = random(dtype, [length < 2000 ? 19 : 2, length]);
      const [weight, bias] = [1, 2].map((seed) => random(dtype, [length], seed).divide(128));
      const wide = x.astype('float64');
      const centred = wide.standardize({ epsilon: 1e-5 }).multiply(weight).add(bias);
      for (const norm of Object.values(CENTRED)) expectNear(norm(x, { weight, bias }), centred);
      const scaled = wide.divide(rootMeanSquare(wide)).multiply(weight);
      expectNear(nn.rmsNorm(x, { weight, epsilon: 0 }), scaled);
    }
  });

  test('groups of each size, some of them far from zero', () => {
    for (const [channels, groups] of [
      [3, 3],
      [6, 2],
      [20, 5],
      [33, 3],
      [128, 32],
    ]) {
      for (const pixels of [2, 7, 8, 9, 17, 257, Math.ceil(2 ** 16 / channels) + 1]) {
        const offsets = nd.arange(groups).remainder(2).multiply(1e5).astype(dtype);
        const grouped = random(dtype, [2, groups, (channels / groups) * pixels]).add(
          offsets.get(':', null),
        );
        const x = grouped.reshape([2, channels, pixels]);
        const [weight, bias] = [1, 2].map((seed) => random(dtype, [channels], seed).divide(128));
        const plain = grouped.astype('float64').standardize({ epsilon: 1e-5 }).reshape(x.shape);
        const expected = plain.multiply(weight.get(':', null)).add(bias.get(':', null));
        expectNear(nn.groupNorm(x, groups, { weight, bias }), expected);
        const last = nn.groupNorm(x.transpose([0, 2, 1]), groups, { weight, bias, layout: 'NHWC' });
        expectNear(last.transpose([0, 2, 1]), expected);
      }
    }
  });

  const whole = random(dtype, [11, 100]).round();

  test.each(Object.keys(CENTRED))('%s depends on neither the offset nor the scale', (name) => {
    const expected = whole.astype('float64').standardize();
    const moved = [200, 1e4, 1 / epsilon].map((offset) => whole.add(offset));
    for (const x of [...moved, ...exponents.map((exponent) => whole.multiply(2 ** exponent))]) {
      expectNear(CENTRED[name](x, { epsilon: 0 }), expected);
    }
  });

  test('rmsNorm does not depend on the scale', () => {
    const wide = whole.astype('float64');
    for (const exponent of exponents) {
      const x = whole.multiply(2 ** exponent);
      expectNear(nn.rmsNorm(x, { epsilon: 0 }), wide.divide(rootMeanSquare(wide)));
    }
  });

  test.each(Object.keys(CENTRED))('%s gives exactly the bias for a constant row', (name) => {
    const values = nd.array([0, 0.1, -7e9, ...exponents.map((n) => 1.1 * 2 ** n)], { dtype });
    const x = values.get(':', null).broadcastTo([values.size, 77]);
    const [weight, bias] = [1, 2].map((seed) => random(dtype, [77], seed));
    for (const epsilon of [1e-5, 1e-300]) {
      const result = CENTRED[name](x, { weight, bias, epsilon });
      expectSame(result, doubles(bias.broadcastTo(x.shape)), `with ${epsilon}`);
    }
  });
});

test('a large array that is not packed float32 is normalized in panels', () => {
  const x = random('bfloat16', [600, 2100]).T;
  const weight = random('bfloat16', [600], 1);
  const expected = nn.layerNorm(x.astype('float32').copy(), { weight }).astype('bfloat16');
  expectSame(nn.layerNorm(x, { weight }), doubles(expected), 'in panels');
});

describe.each([[[67, 12, 396]], [[1, 516, 516]]])('no thread count changes %j', (shape) => {
  const x = random('float32', shape).add(nd.arange(shape[1], { dtype: 'float32' }).get(':', null));
  test.each<(x: nd.NDArray) => nd.NDArray>([
    (x) => nn.layerNorm(x, { weight: x.get(0) }),
    (x) => nn.layerNorm(x),
    (x) => nn.rmsNorm(x),
    (x) => nn.groupNorm(x, 3, { weight: x.get(0, ':', 0) }),
    (x) => nn.groupNorm(x, 3, { bias: x.get(0, 0), layout: 'NHWC' }),
    (x) => nn.normalize(x, { axis: [1, 2] }),
    (x) => nn.crossEntropy(x, x.argmin(1)),
  ])('%s', (norm) => {
    const [alone, ...shared] = onEachTeam(() => norm(x));
    for (const result of shared) expectSame(result, doubles(alone), 'on a team');
  });
});
