import * as nd from 'stridewise';
import { randomInts, replayFamily } from '../../support';
import { doubles, expectSame } from './support';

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
