import * as nd from 'stridewise';
import {
  cycle,
  expectArray,
  expectCode,
  expectResult,
  expectSameWhenRecorded,
  expectValues,
  LAYOUTS,
  onEachTeam,
  place,
  replayFamily,
  toDense,
} from '../../support';
import { probe } from '../../support/probe';

replayFamily('nearest');

const METRICS = ['dot', 'cosine', 'euclidean', 'sqeuclidean'] as const;
type Options = Parameters<typeof nd.nearest>[3];
type Found = { values: nd.NDArray; indices: nd.NDArray };

function points(shape: number[], seed: number, dtype: nd.DType = 'float32'): nd.NDArray {
  const values = nd.random.defaultRng(seed).standardNormal(shape).multiply(30).astype(dtype);
  nd.evaluate(values);
  return values;
}

const dense = ({ values, indices }: Found) => ({
  values: toDense(values),
  indices: toDense(indices),
});

/** One query at a time, which scores every row. */
function oneByOne(queries: nd.NDArray, rows: nd.NDArray, k: number, options: Options) {
  const each = [...queries].map((query) => nd.nearest(query, rows, k, options));
  const [values, indices] = [each.map((x) => x.values), each.map((x) => x.indices)];
  return dense({ values: nd.stack(values), indices: nd.stack(indices) });
}

/** Checks that screening by a product changes no bit of the result. */
function expectScreened(queries: nd.NDArray, rows: nd.NDArray, options: Options, dots = false) {
  const { result, paths } = probe(() => nd.nearest(queries, rows, 4, options), { dots });
  const context = `${options?.metric} of ${queries.dtype}[${queries.shape}], ${rows.dtype}[${rows.shape}]`;
  expectResult(result, oneByOne(queries, rows, 4, options), { context });
  expect(paths.packedProduct).toBeGreaterThan(0);
}

describe.each(METRICS)('%s', (metric) => {
  test.each(['float16', 'bfloat16', 'float32', 'float64', 'int8'] as const)(
    'finds what a full sort in float64 does, in %s rows of any length and layout',
    (dtype) => {
      for (const [turn, depth] of [2, 7, 8, 17, 32, 63, 64, 65, 400].entries()) {
        const [queries, rows] = [points([2, depth], turn), points([300, depth], 50, dtype)];
        const [q, r] = [queries.astype('float64'), rows.astype('float64')];
        const scores = metric === 'dot' ? q.matmul(r.T) : nd.cdist(q, r, { metric });
        const expected = nd.topK(scores, 3, { largest: metric === 'dot' }).values;
        const placed = place(toDense(rows), cycle(LAYOUTS, turn)).array;
        const { values, indices } = nd.nearest(queries, placed, 3, { metric });
        nd.testing.assertAllclose(values, expected, { rtol: 1e-5, atol: 1e-6 });
        nd.testing.assertAllclose(scores.takeAlongAxis(indices, { axis: 1 }), expected, {
          atol: 1e-6,
        });
      }
    },
  );

  test.each<[nd.DType, nd.DType]>([
    ['float32', 'float32'],
    ['float32', 'float16'],
    ['float32', 'int8'],
    ['float64', 'bfloat16'],
    ['bfloat16', 'bfloat16'],
    ['int8', 'int8'],
  ])('gives many %s queries on %s rows what it gives each alone', (left, right) => {
    const sizes = [
      [5, 32, 3],
      [17, 1100, 70],
      [70, 40, 401],
    ];
    for (const [turn, [count, length, depth]] of sizes.entries()) {
      const [queries, rows] = [points([count, depth], 1, left), points([length, depth], 2, right)];
      const [scale, mask] = [points([length], 3).abs().divide(30), points([length], 4).greater(0)];
      const placed = place(toDense(rows), cycle(LAYOUTS, turn)).array;
      expectScreened(queries, rows, { metric }, true);
      expectScreened(queries, placed, { metric, scale, mask });
    }
  });

  test('screening loses no row to rounding, overflow or underflow', () => {
    const [queries, rows] = [points([8, 40], 1), points([400, 40], 2)];
    // The rows differ by far less than the rounding of a product.
    expectScreened(queries.divide(1e4).add(100), rows.divide(1e4).add(100), { metric });
    for (const [first, second] of [
      [1e18, 1e18],
      [1e-24, 1e-24],
      [1e22, 1e-26],
      [1e-26, 1e22],
    ]) {
      expectScreened(queries.multiply(first), rows.multiply(second), { metric });
    }
    const odd = rows.copy().set(7, 0).set(90, 3, NaN).set(200, 5, Infinity).set(399, -Infinity);
    expectScreened(queries.copy().set(1, 0).set(2, 2, NaN).set(3, 5, Infinity), odd, { metric });
  });

  test('rows of zeros rank as they do alone, whether they win or lose', () => {
    const [queries, rows] = [points([8, 40], 1).abs(), points([400, 40], 2).abs()];
    const isFilled = nd.arange(400).remainder(150).equal(77);
    for (const sign of [1, -1]) {
      expectScreened(queries.multiply(sign), rows.multiply(isFilled.expandDims(1)), { metric });
      expectScreened(queries.multiply(sign), rows, { metric, scale: isFilled.astype('float32') });
      expectScreened(queries.multiply(sign), rows.copy().set('::2', 0), { metric });
    }
  });

  test('breaks ties by the index, on any number of threads', () => {
    const distinct = points([7, 64], 1);
    const rows = nd.tile(distinct, [3000, 1]);
    for (const queries of [distinct.get(':2'), distinct]) {
      const best = nd.nearest(queries, distinct, 1, { metric }).indices;
      const expected = toDense(best.add(nd.arange(0, 35, 7, { dtype: 'int64' })));
      for (const { indices } of onEachTeam(() => nd.nearest(queries, rows, 5, { metric }))) {
        expectArray(indices, expected);
      }
    }
  });
});

test('a distance is right where its square is beyond float32', () => {
  for (const unit of [2 ** 100, 2 ** -100]) {
    const rows = nd
      .array(
        [
          [6, 8],
          [0, 7],
          [3, 4],
        ],
        { dtype: 'float32' },
      )
      .multiply(nd.array(unit, { dtype: 'float32' }));
    const origin = nd.zeros(2, { dtype: 'float32' });
    const lengths = nd.nearest(origin, rows, 3, { metric: 'euclidean' }).values;
    expectValues(lengths, 'float32', [5 * unit, 7 * unit, 10 * unit]);
    const angles = nd.nearest(rows.get(1), rows, 2, { metric: 'cosine' }).values;
    expectValues(angles, 'float32', [0, Math.fround(0.2)]);
  }
});

test('a row is at distance 0 from its own dequantized values', () => {
  const [rows, scale] = [points([50, 33], 1, 'int8'), points([50], 2).abs().divide(7)];
  const queries = nd.dequantize(rows, { scale, axis: 0 });
  const { values, indices } = nd.nearest(queries, rows, 1, { metric: 'euclidean', scale });
  expect([values.any().item(), nd.arrayEqual(indices.ravel(), nd.arange(50))]).toEqual([
    false,
    true,
  ]);
});

test('many queries go in groups, and a mask is listed in parts', () => {
  const centres = points([40, 3], 1);
  const queries = points([1100, 3], 2);
  const expected = nd.cdist(queries, centres).argmin(1, { keepdims: true });
  for (const found of onEachTeam(() => nd.nearest(queries, centres, 1, { metric: 'euclidean' }))) {
    expectArray(found.indices, toDense(expected));
  }
  const rows = points([40_000, 3], 3);
  expectScreened(queries.get(':5'), rows, { mask: nd.arange(40_000).remainder(11).notEqual(0) });
});

test('hamming counts the bits of rows of any length, on any number of threads', () => {
  for (const width of [1, 3, 4, 8, 13, 31, 32, 33, 48, 64, 100]) {
    const rows = nd.random.defaultRng(width).integers(0, 256, [9003, width], { dtype: 'uint8' });
    const queries = rows.get(':3').bitwiseXor(5);
    const counts = nd
      .bitwiseCount(queries.expandDims(1).bitwiseXor(rows))
      .sum(2, { dtype: 'int32' });
    const expected = dense(nd.topK(counts, 20, { largest: false }));
    for (const found of onEachTeam(() => nd.nearest(queries, rows, 20, { metric: 'hamming' }))) {
      expectResult(found, expected);
    }
  }
});

test('only the scales of allowed rows are checked, and a scale of 0 is a row of zeros', () => {
  const [query, rows] = [[1, 1], nd.ones([3, 2], { dtype: 'int8' })];
  const scale = [0, NaN, 2];
  expectValues(
    nd.nearest(query, rows, 2, { scale, mask: [true, false, true] }).values,
    'float64',
    [4, 0],
  );
  expect(expectCode(() => nd.nearest(query, rows, 2, { scale }), 'ERR_ND_VALUE')).toMatch(
    /NaN for row 1/,
  );
});

test('it makes no array but its results', () => {
  const [queries, rows] = [points([32, 64], 1), points([20_000, 64], 2, 'float16')];
  nd.trim();
  nd.scope(() => void nd.nearest(queries, rows, 10, { metric: 'cosine' }));
  expect(nd.memory().pooledBytes).toBeLessThan(8192);
});

test('it compiles and offloads', async () => {
  await expectSameWhenRecorded(
    (queries, rows, scale) =>
      nd.nearest(queries, rows, 3, { scale: scale.abs(), mask: scale.greater(0) }),
    (seed) => [points([6, 20], seed), points([90, 20], seed + 2, 'int8'), points([90], seed + 4)],
  );
});
