// Pooling at the sizes where its loops change, against a plain loop over each window.

import * as nd from 'stridewise';
import { doubles, expectSame, onEachTeam, randomDense, toNd, worstError } from '../support';

type Geometry = [size: number, stride: number, padding: number];

const { max, min, floor } = Math;
const FLOATS = ['float32', 'float64'] as const;
const GEOMETRIES: Geometry[] = [
  [2, 2, 0],
  [3, 2, 1],
  [3, 1, 1],
  [3, 3, 1],
  [9, 1, 4],
];

const random = (dtype: nd.DType, shape: number[]) => toNd(randomDense(dtype, shape));

/** The maximum and the mean of each window of `[C, H, W]`. */
function pooled(x: nd.NDArray, [size, stride, padding]: Geometry): Float64Array[] {
  const [channels, height, width] = x.shape;
  const [rows, columns] = [height, width].map((n) => floor((n + 2 * padding - size) / stride) + 1);
  const values = doubles(x);
  const largest = new Float64Array(channels * rows * columns).fill(-Infinity);
  const means = new Float64Array(largest.length);
  for (let at = 0; at < largest.length; at++) {
    const plane = floor(at / columns / rows) * height;
    const top = (floor(at / columns) % rows) * stride - padding;
    const left = (at % columns) * stride - padding;
    for (let i = max(top, 0); i < min(top + size, height); i++) {
      for (let j = max(left, 0); j < min(left + size, width); j++) {
        largest[at] = max(largest[at], values[(plane + i) * width + j]);
        means[at] += values[(plane + i) * width + j] / (size * size);
      }
    }
  }
  return [largest, means];
}

function expectPooled(x: nd.NDArray, geometry: Geometry): void {
  const [size, stride, padding] = geometry;
  const [largest, means] = pooled(x, geometry);
  for (const layout of ['NCHW', 'NHWC'] as const) {
    const apply = (pool: typeof nd.nn.maxPool2d) =>
      layout === 'NCHW'
        ? pool(x, size, { stride, padding })
        : pool(x.transpose([1, 2, 0]), size, { stride, padding, layout }).transpose([2, 0, 1]);
    expectSame(apply(nd.nn.maxPool2d), largest, `[${x.shape}] by ${geometry} in ${layout}`);
    const error = worstError(apply(nd.nn.avgPool2d), means, 128);
    expect(error).toBeLessThan(x.dtype === 'float32' ? 4e-7 : 2e-15);
  }
}

describe.each(FLOATS)('in %s', (dtype) => {
  const sizes = [2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130];

  test.each(GEOMETRIES)(
    'windows of %d by %d, padded by %d, at each width and depth',
    (...geometry) => {
      for (const size of sizes) {
        expectPooled(random(dtype, [2, 5, size]), geometry);
        expectPooled(random(dtype, [size, 3, 4]), geometry);
      }
      // Several bands to an image, and a row that is longer than a band.
      expectPooled(random(dtype, [2, 70, 100]), geometry);
      expectPooled(random(dtype, [1, 4, 2100]), geometry);
    },
  );

  test.each(['NCHW', 'NHWC'] as const)('a NaN reaches only its own windows in %s', (layout) => {
    const options = { stride: 2, padding: 1, layout };
    const x = random(dtype, layout === 'NCHW' ? [1, 3, 37] : [3, 3, 37]);
    for (let at = 0; at < x.size; at++) {
      const marked = nd.arange(x.size).reshape(x.shape).equal(at);
      const found = nd.nn.maxPool2d(nd.where(marked, Number.NaN, x), 3, options).isnan();
      expectSame(found, doubles(nd.nn.maxPool2d(marked, 3, options)), `at ${at}`);
    }
  });
});

test('a window far larger than the image takes no memory for its padding', () => {
  const options = { stride: 1, padding: 2 ** 30 - 1 };
  expect(nd.nn.maxPool2d([[[1, 3, 2]]], 2 ** 31 - 1, options).toArray()).toEqual([[[3, 3, 3]]]);
});

test.each([1024, 1025, 300_000])('a mean of %d in a row or a column keeps its digits', (length) => {
  for (const size of [
    [1, length],
    [length, 1],
  ]) {
    const x = nd.full([2, ...size], 0.1, { dtype: 'float32' });
    const error = worstError(nd.nn.avgPool2d(x, size), Float64Array.of(0.1, 0.1), 0);
    expect(error).toBeLessThan(length > 1024 ? 1e-7 : 2e-5);
  }
});

describe.each(['NCHW', 'NHWC'] as const)('no thread count changes a result in %s', (layout) => {
  const x = random('float32', [3, 47, 53, 59]);
  test.each<(x: nd.NDArray) => nd.NDArray>([
    (x) => nd.nn.maxPool2d(x, 3, { stride: 2, padding: 1, layout }),
    (x) => nd.nn.avgPool2d(x, 3, { stride: 1, layout }),
    (x) => nd.nn.adaptiveAvgPool2d(x, 7, { layout }),
    (x) => nd.nn.adaptiveAvgPool2d(x, 1, { layout }),
  ])('%s', (pool) => {
    const [alone, ...shared] = onEachTeam(() => pool(x));
    for (const result of shared) expectSame(result, doubles(alone), 'on a team');
  });
});
