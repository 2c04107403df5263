import * as nd from 'stridewise';
import { doubles, expectSame, onEachTeam, randomDense, replayFamily, toNd } from '../../support';
import { PATTERNS } from './patterns';

replayFamily('quantile');

test.each(Object.keys(PATTERNS))('long %s lanes give the quantiles of their sort', (pattern) => {
  for (const length of [257, 2049, 65537]) {
    const values = PATTERNS[pattern](length);
    const sorted = values.toSorted();
    for (const dtype of ['float32', 'float64'] as const) {
      const x = nd.array(values, { dtype });
      const withNans = nd.concatenate([nd.full([length >> 1], NaN, { dtype }), x]);
      for (const q of [[0.5], [1, 0.25, 0, 0.25, 0.875]]) {
        const expected = Float64Array.from(q, (each) => sorted[(length - 1) * each]);
        expectSame(x.quantile(q), expected, `${length} ${dtype}`);
        expectSame(withNans.nanquantile(q), expected, `${length} ${dtype} with NaN`);
      }
      expect(withNans.median().item()).toBeNaN();
    }
  }
});

test('many lanes give their medians on any number of threads', () => {
  const x = toNd(randomDense('int16', [9, 20_001]));
  const expected = doubles(x.sort(0).get(4));
  for (const got of onEachTeam(() => x.median(0))) expectSame(got, expected, 'median');
});

test('whole weights count as repeats, on any number of threads', () => {
  const q = [0, 0.125, 0.5, 1];
  for (const shape of [
    [1, 70_000],
    [300, 200],
  ]) {
    const x = toNd(randomDense('float32', shape));
    const weights = nd.arange(shape[1]).remainder(3).astype('int64');
    const expected = doubles(
      x.repeat(weights, { axis: 1 }).quantile(q, 1, { method: 'invertedCdf' }),
    );
    for (const got of onEachTeam(() => x.quantile(q, 1, { method: 'invertedCdf', weights }))) {
      expectSame(got, expected, `${shape}`);
    }
  }
});

test('long complex lanes give the middle of their sort', () => {
  for (const [lanes, length] of [
    [1, 70_001],
    [200, 300],
  ]) {
    const parts = toNd(randomDense('int8', [lanes, 2 * length]));
    const x = parts.astype('float64').view('complex128');
    const middle = x.sort().take([(length - 1) >> 1, length >> 1], { axis: 1 });
    const expected = doubles(middle.mean(1).view('float64'));
    for (const got of onEachTeam(() => x.median(1).view('float64')))
      expectSame(got, expected, `${length}`);
  }
});

test('out may be part of the input', () => {
  const x = nd.array([
    [3, 1, 2],
    [9, 7, 8],
  ]);
  expect(x.median({ axis: 1, out: x.get('::-1', 0) }).toArray()).toEqual([2, 8]);
});
