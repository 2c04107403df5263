import * as nd from 'stridewise';
import {
  cycle,
  expectArray,
  expectCode,
  expectSameWhenRecorded,
  LAYOUTS,
  onEachTeam,
  place,
  toDense,
} from '../support';

type Options = NonNullable<Parameters<typeof nd.nn.attention>[3]>;

const normal = (shape: number[], seed: number, dtype: nd.DType = 'float32') =>
  nd.random.defaultRng(seed).standardNormal(shape).astype(dtype);

/** With the whole matrix of scores, in float64. */
function reference(inputs: nd.NDArray[], { mask, causal }: Options): nd.NDArray {
  const [q, k, v] = inputs.map((x) => x.astype('float64'));
  let scores = q.matmul(k.mT).divide(Math.sqrt(q.shape.at(-1) as number));
  const given = mask as nd.NDArray | undefined;
  if (given)
    scores = given.dtype === 'bool' ? nd.where(given, scores, -Infinity) : scores.add(given);
  if (causal) scores = nd.where(nd.tril(nd.onesLike(scores)), scores, -Infinity);
  return nd.nanToNum(scores.softmax(-1)).matmul(v);
}

/** Queries, keys, depth and width: either side of a strip, a block of keys, and a task. */
const SIZES = [
  [1, 1, 1, 1],
  [2, 700, 33, 70],
  [3, 9, 16, 17],
  [25, 257, 8, 7],
  [129, 128, 5, 16],
  [400, 130, 12, 3],
  [7, 20, 600, 530],
];

test.each([
  ['float32', 3e-6],
  ['float64', 1e-14],
  ['bfloat16', 2e-2],
] as const)('%s agrees with the plain formula, with any mask and layout', (dtype, atol) => {
  for (const [turn, [length, keys, depth, width]] of SIZES.entries()) {
    const shapes = [
      [length, depth],
      [keys, depth],
      [keys, width],
    ];
    const inputs = shapes.map((shape, at) => normal([2, ...shape], at, dtype));
    const placed = inputs.map((x, at) => place(toDense(x), cycle(LAYOUTS, turn + 3 * at)).array);
    // Its first rows see no key in the first blocks, or none at all.
    const late = nd.arange(keys).greaterEqual(nd.linspace(keys + 9, 0, length).expandDims(1));
    const addends = normal([keys, length], 7, dtype).T;
    for (const options of [{}, { causal: true }, { mask: late }, { mask: addends, causal: true }]) {
      const expected = reference(inputs, options);
      for (const [q, k, v] of [inputs, placed]) {
        nd.testing.assertAllclose(nd.nn.attention(q, k, v, options), expected, { atol });
      }
    }
  }
});

test('scores far beyond the range of exp pick the best key', () => {
  const [keys, values] = [nd.arange(600).expandDims(1), normal([600, 4], 1, 'float64')];
  const result = nd.nn.attention([[1e4], [-1e4], [1e4]], keys, values);
  expectArray(result, toDense(values.get([599, 0, 599])));
});

test('a NaN reaches only the queries that see its key', () => {
  const [q, k, v] = [1, 2, 3].map((seed) => normal([300, 8], seed));
  for (const options of [{ causal: true }, { mask: nd.tri(300, { dtype: 'bool' }) }]) {
    const result = nd.nn.attention(q, k.copy().set(200, 0, NaN), v, options);
    expectArray(result.isnan().any(1), toDense(nd.arange(300).greaterEqual(200)));
  }
});

test('a float64 mask beside float32 is refused, with the cast for each kind of mask', () => {
  const x = normal([2, 2], 1);
  const mask = nd.triu(nd.full([2, 2], -Infinity), { k: 1 });
  const message = expectCode(() => nd.nn.attention(x, x, x, { mask }), 'ERR_ND_DTYPE');
  expect(message).toMatch(/astype\('bool'\).*astype\('float32'\)/);
});

test('the thread count changes no bit', () => {
  const [q, k, v] = [1, 2, 3].map((seed) => normal([1, 500, 24], seed));
  for (const causal of [false, true]) {
    const [alone, ...others] = onEachTeam(() => nd.nn.attention(q, k, v, { causal })).map(toDense);
    expect(others).toEqual([alone, alone]);
  }
});

test('it makes no array but its result', () => {
  const [q, k, v] = [1, 2, 3].map((seed) => normal([4, 1000, 8], seed).get('::-1'));
  nd.trim();
  nd.scope(() => void nd.nn.attention(q, k.get(':2'), v.get(':2'), { causal: true }));
  expect(nd.memory().pooledBytes).toBeLessThan(1.5 * q.nbytes);
});

test('it compiles and offloads', async () => {
  await expectSameWhenRecorded(
    (q, k, mask) => nd.nn.attention(q, k, k, { mask: mask.greater(0) }),
    (seed) => [normal([4, 9, 8], seed), normal([2, 7, 8], seed + 2), normal([9, 7], seed + 4)],
  );
});
