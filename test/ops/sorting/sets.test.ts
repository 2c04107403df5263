import * as nd from 'stridewise';
import { doubles, expectSame, randomInts, replayFamily } from '../../support';

replayFamily('sets');

test('the distinct values of a long list rebuild it', () => {
  const list = randomInts(100_003, 30_000, 1);
  const { values, indices, inverseIndices, counts } = nd.uniqueAll(list);
  const firstSeen = new Map<number, number>();
  for (const [at, value] of list.entries()) if (!firstSeen.has(value)) firstSeen.set(value, at);
  const distinct = Float64Array.from(firstSeen.keys()).sort();
  expectSame(values, distinct, 'values');
  expectSame(nd.unique(list), distinct, 'unique');
  expectSame(
    indices,
    distinct.map((value) => firstSeen.get(value) ?? -1),
    'indices',
  );
  expectSame(values.take(inverseIndices), Float64Array.from(list), 'inverse');
  expectSame(counts, doubles(nd.bincount(inverseIndices)), 'counts');
});

test('the distinct rows of a large table are those of the numbers they spell', () => {
  const rows = nd.asarray(randomInts(3 * 40_000, 20, 2), { shape: [40_000, 3] });
  const spell = (table: nd.NDArray) => table.multiply([400, 20, 1]).sum(1);
  const found = nd.unique(rows, { axis: 0, returnIndex: true, returnCounts: true });
  const expected = nd.uniqueAll(spell(rows));
  expectSame(spell(found.values), doubles(expected.values), 'values');
  expectSame(found.indices, doubles(expected.indices), 'indices');
  expectSame(found.counts, doubles(expected.counts), 'counts');
});

test('isin on long lists agrees with a Set', () => {
  const [values, members] = [randomInts(70_001, 9000, 3), randomInts(5000, 9000, 4)];
  const set = new Set(members);
  const expected = Float64Array.from(values, (value) => Number(set.has(value)));
  expectSame(nd.isin(values, members), expected, 'isin');
});

test.each(['int8', 'uint32', 'int64', 'uint64'] as const)(
  'isin holds at the limits of %s',
  (dtype) => {
    const { min, max } = nd.iinfo(dtype);
    const steps = nd.arange(3).astype(dtype);
    const values = nd.concatenate([steps.add(min), nd.subtract(max, steps)]);
    for (const chosen of [[0], [3], [0, 2], [3, 5], [0, 3], [1, 4, 4]]) {
      const wanted = [0, 1, 2, 3, 4, 5].map((at) => chosen.includes(at));
      // Few members are compared, and more are tabled or sorted.
      for (const repeats of [1, 9]) {
        expect(nd.isin(values, values.get(chosen).tile(repeats)).toArray()).toEqual(wanted);
      }
    }
  },
);

test.each(['float16', 'float32', 'float64'] as const)(
  'in %s, isin finds -0 and no NaN',
  (dtype) => {
    const isin = (members: number[]) =>
      nd.isin(nd.array([0, NaN, -0, 2], { dtype }), nd.array(members, { dtype })).toArray();
    expect(isin([NaN])).toEqual([false, false, false, false]);
    expect(isin([NaN, -0])).toEqual([true, false, true, false]);
    expect(isin([2, NaN, 0])).toEqual([true, false, true, true]);
  },
);
