import * as nd from 'stridewise';
import {
  doubles,
  expectCode,
  expectSame,
  onEachTeam,
  onEachThreadCount,
  randomInts,
  replayFamily,
} from '../../support';

replayFamily('histograms');

test.each([3, 511, 513, 200_003])('%d points are counted on any number of threads', (count) => {
  const [x, y] = [1, 2].map((seed) => randomInts(count, 40, seed));
  const uneven = [0, 1, 2, 4, 8, 16, 32];
  const expected = new Float64Array(10 * 6);
  for (let at = 0; at < count; at++) {
    if (x[at] > 30 || y[at] > 32) continue;
    const row = Math.min(Math.floor(x[at] / 3), 9);
    expected[6 * row + Math.min(32 - Math.clz32(y[at]), 5)]++;
  }
  for (const weights of [undefined, nd.ones([count])]) {
    const options = { bins: [10, uneven], range: [[0, 30], null], weights };
    const onThreads = count > 100_000 && weights === undefined ? onEachTeam : onEachThreadCount;
    for (const got of onThreads(() => nd.histogram2d(x, y, options).hist)) {
      expectSame(got, expected, 'histogram2d');
    }
  }
});

test.each([0, 0.1, 0.49, 0.51, 0.9])(
  'a value next to an edge gets its own bin, with edges up to %d of a bin from even',
  (jitter) => {
    const shifts = nd.random
      .defaultRng(1)
      .uniform(-jitter / 2, jitter, [201])
      .set([0, 200], 0);
    const edges = nd.arange(201).add(shifts).sort().divide(7).subtract(3);
    const [below, above] = [-Infinity, Infinity].map((end) => nd.nextafter(edges, end));
    const counts = (x: nd.NDArray) => nd.histogram(x, { bins: edges }).hist;
    const ones = doubles(nd.ones([200]));
    expectSame(counts(below), ones, 'below');
    expectSame(counts(above), ones, 'above');
    expectSame(counts(edges), ones.with(199, 2), 'on');
  },
);

test('a grid too large to hold is refused', () => {
  expectCode(() => nd.histogramdd(nd.zeros([1, 20]), { bins: 100 }), 'ERR_ND_TOO_LARGE');
});

test('the widths between large integer edges keep their digits', () => {
  const bins = nd.array([0n, 1n, 5n]).add(2n ** 60n);
  const x = bins.get(':2');
  expect(nd.histogram(x, { bins, density: true }).hist.toArray()).toEqual([1 / 2, 1 / 8]);
  expect(nd.histogramdd([x], { bins: [bins], density: true }).hist.toArray()).toEqual([
    1 / 2,
    1 / 8,
  ]);
});

test('a range that is refused is named', () => {
  expect(() => nd.histogram([1], { range: [6, 5] })).toThrow('from 6 to 5');
  expect(() => nd.histogram([1, Infinity])).toThrow('from 1 to Infinity');
});
