import * as nd from 'stridewise';
import {
  call,
  callMethod,
  expectArray,
  expectCode,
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
