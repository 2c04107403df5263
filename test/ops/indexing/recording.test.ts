// Indexing and shape ops inside `compile` and `offload`.

import * as nd from 'stridewise';
import { expectCode, expectSameWhenRecorded, randomDense, toNd } from '../../support';

type Body = (x: nd.NDArray, ids: nd.NDArray, mask: nd.NDArray) => nd.NDArray;

function inputs(seed: number): [nd.NDArray, nd.NDArray, nd.NDArray] {
  return [
    toNd(randomDense('float32', [4, 3], seed)),
    nd.array([seed, 2, 0, 2], { dtype: 'int32' }),
    toNd(randomDense('bool', [4, 3], seed)),
  ];
}

const RECORDABLE: Record<string, Body> = {
  'get by arrays': (x, ids) => x.add(1).get(ids, ids.flip()).multiply(2),
  'get by a computed index': (x, ids) => x.get(ids.get(0)),
  'set by an array': (x, ids) => x.add(1).set(ids, x).add(1),
  'set by a mask': (x, _, mask) => x.add(1).set(mask, 7).multiply(2),
  'set rows by a mask': (x, _, mask) => x.copy().set(mask.get(':', 0), x.get(1)),
  'set columns by a mask': (x, _, mask) => x.copy().set(':', mask.get(0), x.get(':', ':1')),
  'set by a mask beside an integer': (x, _, mask) =>
    nd.stack([x, x]).set(1, ':', mask.get(0), x.get(':', 0)),
  take: (x, ids) => x.T.take(ids.multiply(9), { mode: 'wrap' }),
  takeAlongAxis: (x, ids) => x.takeAlongAxis(ids.get(':', null)),
  putAlongAxis: (x, ids) => nd.putAlongAxis(x.add(1), ids.get(':', null), 0, 1).add(1),
  gatherNd: (x, ids) => x.gatherNd(ids.reshape([2, 2])),
  scatter: (x, ids) => x.scatter(ids, x, { op: 'add' }),
  oneHot: (_, ids) => ids.oneHot(3),
  segmentMean: (x, ids) => x.segmentMean(ids, { numSegments: 3 }),
  ravelMultiIndex: (_, ids) => nd.ravelMultiIndex(nd.unravelIndex(ids, [2, 2]).reverse(), [2, 2]),
  concatenate: (x) => nd.concatenate([x.add(1), x.flip()], { axis: 1 }).multiply(2),
  pad: (x) => x.add(1).pad([1, 9], { mode: 'reflect' }).pad(1).add(1),
  repeat: (x) => x.repeat(2).add(x.repeat([2, 0, 5, 1], { axis: 0 }).ravel()),
  insert: (x, ids) => nd.insert(x, ids, x, { axis: 0 }),
  delete: (x, ids) => nd.delete(nd.delete(nd.delete(x, [0, -12, 5]), '::4'), ids.get(0)),
  applyAlongAxis: (x) => nd.applyAlongAxis((lane) => lane.add(1).tril(), 0, x),
  geomspace: (_, ids) => nd.geomspace(ids.add(1), 100, 4),
};

test.each(Object.entries(RECORDABLE))('%s is recorded', (_, body) =>
  expectSameWhenRecorded(body, inputs),
);

const EAGER_ONLY: Record<string, Body> = {
  'get by a mask': (x, _, mask) => x.get(mask),
  'set several values by a mask': (x, _, mask) => x.copy().set(mask, [1, 2]),
  flatnonzero: (x) => x.flatnonzero(),
  'segmentSum without numSegments': (x, ids) => x.segmentSum(ids),
  'repeat by an array': (x, ids) => x.repeat(ids, { axis: 0 }),
  'delete by an array': (x, ids) => nd.delete(x, ids),
};

test.each(Object.entries(EAGER_ONLY))('%s says that it cannot be recorded', (_, body) => {
  expectCode(() => nd.compile(body)(...inputs(0)), 'ERR_ND_TRACE');
});

test('a compiled function checks the indices of each call', () => {
  const lookUp = nd.compile((x: nd.NDArray, ids: nd.NDArray) => x.take(ids));
  const x = nd.arange(3);
  expect(lookUp(x, nd.array([2])).toArray()).toEqual([2]);
  expectCode(() => lookUp(x, nd.array([3])), 'ERR_ND_INDEX');
});
