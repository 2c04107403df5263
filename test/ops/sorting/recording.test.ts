import * as nd from 'stridewise';
import { call, expectCode, expectSameWhenRecorded, randomDense, toNd } from '../../support';

const OPS: Record<string, (x: nd.NDArray) => nd.NDArray> = {
  sort: (x) => x.sort(0),
  argsort: (x) => x.argsort(),
  argpartition: (x) => x.argpartition(3),
  topK: (x) => x.topK(2).indices,
  quantile: (x) => x.quantile([0.1, 0.5], 0),
  searchsorted: (x) => x.get(0).searchsorted(x, { sorter: x.get(0).argsort() }),
  digitize: (x) => nd.digitize(x, [50, 0, -50]),
  isin: (x) => nd.isin(x, x.get(1), { invert: true }),
  histogram: (x) => nd.histogram(x, { density: true }).hist,
  histogram2d: (x) => nd.histogram2d(x.get(0), x.get(1), { bins: [3, [-50, 0, 9]] }).hist,
  histogramdd: (x) => nd.histogramdd(x.get(':', ':3'), { bins: 2, density: true }).hist,
  lexsort: (x) => nd.lexsort([x, x.greater(0)]),
  'weighted quantile': (x) => x.quantile(0.3, 1, { method: 'invertedCdf', weights: x.abs() }),
  'complex median': (x) => x.multiply({ re: 1, im: 2 }).median(0),
  interp: (x) => nd.interp(x, x.get(0), x.get(1), { period: 100 }),
};

test.each(Object.keys(OPS))('%s gives the same answer compiled and offloaded', (name) =>
  expectSameWhenRecorded(OPS[name]),
);

test.each(['unique', 'uniqueAll', 'bincount', 'union1d', 'intersect1d', 'setdiff1d', 'setxor1d'])(
  '%s refuses to be recorded',
  (name) => {
    const x = toNd(randomDense('uint8', [9]));
    const rest = name.endsWith('1d') ? [x] : [];
    expectCode(() => nd.compile((a) => call(name, a, ...rest))(x), 'ERR_ND_TRACE');
  },
);

test('a rule for the bins refuses to be recorded', () => {
  const edgesOf = nd.compile((x: nd.NDArray) => nd.histogramBinEdges(x, { bins: 'sqrt' }));
  expectCode(() => edgesOf(nd.arange(9)), 'ERR_ND_TRACE');
});
