import * as nd from 'stridewise';
import {
  call,
  callMethod,
  expectArray,
  expectCode,
  place,
  placeOut,
  toDense,
  WRITABLE_LAYOUTS,
} from '../support';

const { defaultRng } = nd.random;
const NAN = Number.NaN;

test.each<[string, unknown[], string]>([
  ['random', [-1], 'SHAPE'],
  ['random', [2 ** 50], 'TOO_LARGE'],
  ['random', [2, 3], 'ARGUMENT'],
  ['random', [2, { dtype: 'float16' }], 'DTYPE'],
  ['random', [2, { method: 'unit' }], 'ARGUMENT'],
  ['random', [2, { out: nd.zeros(3) }], 'SHAPE'],
  ['random', [{ out: nd.zeros(3), dtype: 'float32' }], 'DTYPE'],
  ['standardNormal', [{ out: nd.broadcastTo(0, 3) }], 'READONLY'],
  ['standardExponential', [2, { method: 'fast' }], 'ARGUMENT'],
  ['uniform', [2, 1], 'VALUE'],
  ['uniform', [0, [1, Number.POSITIVE_INFINITY]], 'VALUE'],
  ['normal', [[2, 3]], 'ARGUMENT'],
  ['normal', [0, 1, 2, 3], 'ARGUMENT'],
  ['normal', [0, [1, 1, -1]], 'VALUE'],
  ['normal', [0, -1, 0], 'VALUE'],
  ['normal', [[0, 1], 1, 3], 'SHAPE'],
  ['normal', [{ re: 0, im: 1 }, 1], 'DTYPE'],
  ['exponential', [-1], 'VALUE'],
  ['gamma', [-1, 1], 'VALUE'],
  ['beta', [1, 0], 'VALUE'],
  ['binomial', [-1, 0.5], 'VALUE'],
  ['binomial', [2.5, 0.5], 'VALUE'],
  ['binomial', [2 ** 63, 0.5], 'VALUE'],
  ['binomial', [5, [0.5, NAN]], 'VALUE'],
  ['poisson', [[3, NAN]], 'VALUE'],
  ['poisson', [1e19], 'VALUE'],
  ['integers', [10], 'ARGUMENT'],
  ['integers', [0, [5, 0]], 'VALUE'],
  ['integers', [0, 2.5], 'VALUE'],
  ['integers', [NAN, 2], 'VALUE'],
  ['integers', [0, 257, { dtype: 'uint8' }], 'VALUE'],
  ['integers', [-129, 0, { dtype: 'int8' }], 'VALUE'],
  ['integers', [0, 2, { dtype: 'bool', endpoint: true }], 'VALUE'],
  ['integers', [0, 2n ** 64n + 1n, { dtype: 'uint64' }], 'VALUE'],
  ['integers', [0, 2n ** 63n + 1n], 'VALUE'],
  ['integers', [0, 2, { dtype: 'float32' }], 'DTYPE'],
  ['permutation', [-1], 'VALUE'],
  ['permutation', [[1, 2], { axis: 1 }], 'AXIS'],
  ['shuffle', [[1, 2]], 'ARGUMENT'],
  ['shuffle', [nd.zeros([])], 'AXIS'],
  ['shuffle', [nd.broadcastTo(0, 3)], 'READONLY'],
  ['choice', [[]], 'VALUE'],
  ['choice', [2.5], 'ARGUMENT'],
  ['choice', [3, 4, { replace: false }], 'VALUE'],
  ['choice', [3, 1, { p: [0.5, 0.5] }], 'SHAPE'],
  ['choice', [2, 1, { p: [0.5, 0.6] }], 'VALUE'],
  ['choice', [2, 1, { p: [1.5, -0.5] }], 'VALUE'],
  ['choice', [2, 1, { p: [1, NAN] }], 'VALUE'],
  ['choice', [2, 2, { p: [1, 0], replace: false }], 'VALUE'],
  ['standardGamma', [-1], 'VALUE'],
  ['standardGamma', [[1, 2], { out: nd.zeros(3) }], 'SHAPE'],
  ['standardGamma', [{ dtype: 'float32' }], 'ARGUMENT'],
  ['chisquare', [0], 'VALUE'],
  ['noncentralChisquare', [1, -1], 'VALUE'],
  ['f', [0, 1], 'VALUE'],
  ['f', [1, [1, 0]], 'VALUE'],
  ['noncentralF', [1, 1, -1], 'VALUE'],
  ['standardT', [0], 'VALUE'],
  ['standardCauchy', [2, 3], 'ARGUMENT'],
  ['laplace', [0, -1], 'VALUE'],
  ['logistic', [0, -1], 'VALUE'],
  ['gumbel', [0, -1], 'VALUE'],
  ['lognormal', [0, -1], 'VALUE'],
  ['triangular', [1, 0, 2], 'VALUE'],
  ['triangular', [0, [1, 3], 2], 'VALUE'],
  ['triangular', [1, 1, 1], 'VALUE'],
  ['rayleigh', [-1], 'VALUE'],
  ['weibull', [-1], 'VALUE'],
  ['pareto', [0], 'VALUE'],
  ['power', [0], 'VALUE'],
  ['wald', [0, 1], 'VALUE'],
  ['wald', [1, 0], 'VALUE'],
  ['vonmises', [0, -1], 'VALUE'],
  ['negativeBinomial', [0, 0.5], 'VALUE'],
  ['negativeBinomial', [1, 0], 'VALUE'],
  ['negativeBinomial', [1e18, 0.01], 'VALUE'],
  ['negativeBinomial', [1e-3, 4e-20, 100_000], 'VALUE'],
  ['geometric', [0], 'VALUE'],
  ['geometric', [NAN], 'VALUE'],
  ['logseries', [1], 'VALUE'],
  ['zipf', [1], 'VALUE'],
  ['zipf', [NAN], 'VALUE'],
  ['hypergeometric', [1e9, 1, 1], 'VALUE'],
  ['hypergeometric', [1, -1, 0], 'VALUE'],
  ['hypergeometric', [2, 3, [5, 6]], 'VALUE'],
  ['dirichlet', [[1, -1]], 'VALUE'],
  ['dirichlet', [[[1, 1]]], 'SHAPE'],
  ['multinomial', [-1, [1]], 'VALUE'],
  ['multinomial', [3, []], 'SHAPE'],
  ['multinomial', [3, 1], 'SHAPE'],
  ['multinomial', [3, [0.9, 0.2, 0]], 'VALUE'],
  [
    'multinomial',
    [
      3,
      [
        [0.5, 0.5],
        [0.5, NAN],
      ],
    ],
    'VALUE',
  ],
  ['multinomial', [[3, 4], [0.5, 0.5], 3], 'SHAPE'],
  ['multivariateHypergeometric', [[1, 2], 4], 'VALUE'],
  ['multivariateHypergeometric', [[1, 2.5], 1], 'VALUE'],
  ['multivariateHypergeometric', [[1, 2], [1]], 'SHAPE'],
  ['multivariateHypergeometric', [[1e9, 2], 1], 'VALUE'],
  ['multivariateHypergeometric', [[2 ** 62, 2 ** 62], 1, { method: 'count' }], 'VALUE'],
  ['multivariateHypergeometric', [[2 ** 50, 1], 1, { method: 'count' }], 'MEMORY'],
  ['multivariateNormal', [[0, 0], [[1]]], 'SHAPE'],
  ['multivariateNormal', [0, [[1]]], 'SHAPE'],
  ['multivariateNormal', [[0], [[-1]]], 'LINALG'],
  [
    'multivariateNormal',
    [
      [0, 0],
      [
        [1, 0.5],
        [0, 1],
      ],
    ],
    'LINALG',
  ],
  ['multivariateNormal', [[0], [[-1]], { method: 'eigh' }], 'LINALG'],
  ['multivariateNormal', [[0], [[0]], { method: 'cholesky', checkValid: 'ignore' }], 'LINALG'],
  ['multivariateNormal', [[0], [[1]], { checkValid: 'warn' }], 'ARGUMENT'],
  ['permuted', [[1, 2], { axis: 1 }], 'AXIS'],
  ['permuted', [[1, 2], { out: nd.zeros(3) }], 'SHAPE'],
  ['permuted', [[1.5, 2], { out: nd.zeros(2, { dtype: 'int8' }) }], 'DTYPE'],
  ['bytes', [-1], 'VALUE'],
  ['bytes', [2 ** 60], 'TOO_LARGE'],
  ['spawn', [-1], 'VALUE'],
  ['spawn', [], 'ARGUMENT'],
  ['spawn', [2 ** 31], 'TOO_LARGE'],
  // These fail only after their indices are drawn.
  ['choice', [nd.broadcastTo(0, [3, 2 ** 50]), 5], 'TOO_LARGE'],
  ['permutation', [nd.broadcastTo(0, [3, 2 ** 50])], 'TOO_LARGE'],
])('bad call %# of %s throws and leaves the stream as it was', (method, args, code) => {
  const [rng, twin] = [defaultRng(1), defaultRng(1)];
  const next = (each: nd.random.Generator) => each.random(3, { dtype: 'float32' }).toArray();
  expect(next(rng)).toEqual(next(twin));
  expect(expectCode(() => callMethod(rng, method, ...args), `ERR_ND_${code}`)).toMatch(
    `${method}: `,
  );
  expect(next(rng)).toEqual(next(twin));
});

test('an error names the values at fault', () => {
  const rng = defaultRng(1);
  expect(() => rng.triangular(0, [1, 3], 2)).toThrow('got 0, 3 and 2');
  expect(() => rng.hypergeometric(2, 3, 6)).toThrow('at most the 5 items there are, got 6');
  expect(() => rng.multinomial(3, [0.75, 0.5, 0])).toThrow('sum to at most 1, got 1.25');
  expect(() => rng.multivariateNormal([0], [[-2]], { method: 'eigh' })).toThrow('eigenvalue -2');
});

test.each(['svd', 'eigh'] as const)(
  '%s judges a large covariance by its own rounding',
  (method) => {
    const draw = (cov: nd.NDArray) =>
      defaultRng(1).multivariateNormal(nd.zeros(3), cov.multiply(2 ** 40), { method });
    const banded = nd.array([2, 1, 0, 1, 2, 1, 0, 1, 2], { shape: [3, 3] });
    const unit = defaultRng(1).multivariateNormal(nd.zeros(3), banded, { method });
    nd.testing.assertAllclose(draw(banded), unit.multiply(2 ** 20));
    const ratios = draw(nd.outer([1, 2, 3], [1, 2, 3])).divide([1, 2, 3]);
    nd.testing.assertAllclose(ratios.divide(ratios.get(0)), [1, 1, 1], { rtol: 1e-5 });
    expectCode(() => draw(nd.diag([1, 1, -1e-12])), 'ERR_ND_LINALG');
  },
);

test('a bad parameter leaves out as it was', () => {
  const out = nd.zeros(3);
  expectCode(() => defaultRng(1).standardGamma([1, 2, -1], { out }), 'ERR_ND_VALUE');
  expect(out.toArray()).toEqual([0, 0, 0]);
});

test('a bad seed is refused', () => {
  for (const seed of [-1, [1, -1n], 2 ** 53]) expectCode(() => defaultRng(seed), 'ERR_ND_VALUE');
  for (const seed of [0.5, '1', [[1]], {}]) {
    expectCode(() => call('random.defaultRng', seed), 'ERR_ND_ARGUMENT');
  }
  expectCode(() => Reflect.construct(nd.random.Generator, [1]), 'ERR_ND_ARGUMENT');
});

test('generators with no seed differ', () => {
  expect(defaultRng().random(2).toArray()).not.toEqual(defaultRng(null).random(2).toArray());
});

test('a generator outlives the scope that made it', () => {
  const rng = nd.scope(() => defaultRng(3));
  nd.scope(() => void rng.random(2));
  nd.trim();
  expect(rng.random().item()).toBe(defaultRng(3).random(3).item(2));
});

test.each(WRITABLE_LAYOUTS)('out is filled in C order when its layout is %s', (layout) => {
  const expected = toDense(defaultRng(2).standardNormal([3, 5], { dtype: 'float32' }));
  const { array, expectMarginsUnchanged } = placeOut(expected, layout);
  expect(callMethod(defaultRng(2), 'standardNormal', { out: array })).toBe(array);
  expectArray(array, expected);
  expectMarginsUnchanged(layout);
});

test.each(WRITABLE_LAYOUTS)('permuted works in place when the layout is %s', (layout) => {
  const x = nd.arange(24).reshape([2, 3, 4]);
  for (const axis of [null, 0, 2]) {
    const { array } = place(toDense(x), layout);
    expect(defaultRng(2).permuted(array, { axis, out: array })).toBe(array);
    expectArray(array, toDense(defaultRng(2).permuted(x, { axis })));
  }
});

test('a typed array is shuffled in place', () => {
  const values = Int16Array.of(0, 1, 2, 3, 4, 5);
  defaultRng(4).shuffle(values);
  expect([...values]).toEqual(defaultRng(4).permutation(6).astype('int16').toArray());
});

test('a draw cannot be recorded', async () => {
  const rng = defaultRng(6);
  expectCode(() => nd.compile((x: nd.NDArray) => x.add(rng.random(2)))(nd.ones(2)), 'ERR_ND_TRACE');
  await expect(async () => nd.offload(() => rng.permutation(3))).rejects.toMatchObject({
    code: 'ERR_ND_TRACE',
  });
  expect(rng.random().item()).toBe(defaultRng(6).random().item());
});

test('a shuffle does not reach a job that is reading the array', async () => {
  const x = nd.arange(5000);
  const pending = nd.offload(() => x.copy());
  defaultRng(7).shuffle(x);
  expectArray(await pending, toDense(nd.arange(5000)));
});

// Bounds in an array are read for each value, so that form never takes whole words at a time.
test.each([
  ['bool', 0, [1, 2]],
  ['int8', -100, [-99, 29, 128]],
  ['uint8', 0, [3, 129, 256]],
  ['int16', -5, [1000, 32_768]],
  ['uint16', 0, [40_000, 65_536]],
  ['int32', -(2 ** 31), [7, 2 ** 31]],
  ['int64', -1, [99, 2 ** 31, 2 ** 32 - 1, 2 ** 32, 2 ** 50]],
] as const)('%s integers are the same for one bound as for many', (dtype, low, highs) => {
  const [one, many] = [defaultRng(7), defaultRng(7)];
  for (const high of highs) {
    for (const count of [1, 2, 7, 8, 9, 63, 64, 65, 1001]) {
      const expected = many.integers(low, nd.full([count], high), { dtype });
      expectArray(one.integers(low, high, count, { dtype }), toDense(expected));
    }
  }
  expect(one.random(2, { dtype: 'float32' }).toArray()).toEqual(
    many.random(2, { dtype: 'float32' }).toArray(),
  );
});
