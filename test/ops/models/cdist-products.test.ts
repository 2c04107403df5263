// cdist through the matrix product, against its direct kernel, which fewer than 256 points get.

import * as nd from 'stridewise';
import { expectArray, randomDense, toDense, toNd } from '../../support';

type Metric = 'euclidean' | 'sqeuclidean' | 'cosine';

function directly(a: nd.NDArray, b: nd.NDArray, metric: Metric): nd.NDArray {
  const halves = [':255', '255:'].map((rows) => a.astype('float64').get('...', rows, ':'));
  const parts = halves.map((half) => nd.cdist(half, b.astype('float64'), { metric }));
  return nd.concatenate(parts, { axis: -2 }).astype(a.dtype);
}

describe.each(['euclidean', 'sqeuclidean', 'cosine'] as const)('%s', (metric) => {
  test.each(['float32', 'float64'] as const)('keeps its digits in %s', (dtype) => {
    const epsilon = dtype === 'float32' ? 2 ** -23 : 2 ** -52;
    const tolerance = { rtol: 64 * epsilon, atol: metric === 'cosine' ? 16 * epsilon : 0 };
    const spread = toNd(randomDense(dtype, [258, 71]));
    const clusters = spread.divide(1000).add(nd.arange(258, { dtype }).remainder(3).expandDims(1));
    const special = spread.copy();
    special.set(3, 0, NaN);
    special.set(4, ':', 0);
    const pairs = [
      [spread, toNd(randomDense(dtype, [2, 256, 71], 1))],
      [spread.add(1e5), spread.add(1e5 + 1)],
      [clusters, clusters.get('::-1')],
      [special, spread],
      [spread, special],
      [spread.get(':', ':63'), spread.get(':', '1:64')],
      [spread.get(':', ':64'), spread.get(':', '1:65')],
    ];
    for (const [a, b] of pairs) {
      expectArray(nd.cdist(a, b, { metric }), toDense(directly(a, b, metric)), tolerance);
    }
    const own = nd.cdist(spread, spread, { metric });
    expect(own.diagonal().any().item()).toBe(false);
    expect(own.equal(own.T).all().item()).toBe(true);
  });

  test('can be compiled, and written over its input', () => {
    const x = toNd(randomDense('float64', [256, 256]));
    const expected = toDense(directly(x, x, metric));
    const tolerance = { rtol: 1e-13, atol: 1e-14 };
    expectArray(nd.compile((a: nd.NDArray) => nd.cdist(a, a, { metric }))(x), expected, tolerance);
    expectArray(nd.cdist(x, x, { metric, out: x }), expected, tolerance);
  });
});

test.each([
  ['float32', 1e-22],
  ['float32', 1e20],
  ['float64', 1e-161],
  ['float64', 1e160],
] as const)('a %s point of size %d has no cosine distance, by either method', (dtype, size) => {
  const points = nd.random.defaultRng(1).standardNormal([256, 64], { dtype });
  points.set(1, points.get(1).multiply(size));
  const expected = [
    [false, true, false],
    [true, true, true],
  ];
  for (const a of [points, points.get(':2')]) {
    const distances = nd.cdist(a, points, { metric: 'cosine' });
    expect(nd.isnan(distances.get(':2', ':3')).toArray()).toEqual(expected);
  }
});
