import * as nd from 'stridewise';
import {
  doubles,
  expectSame,
  onEachTeam,
  randomDense,
  randomInts,
  replayFamily,
  toNd,
  worstError,
} from '../../support';

replayFamily('cdist');

const { abs, sqrt } = Math;

type Point = Int32Array;
const sumOver = (a: Point, b: Point, term: (x: number, y: number) => number) =>
  a.reduce((sum, x, k) => sum + term(x, b[k]), 0);
const dot = (a: Point, b: Point) => sumOver(a, b, (x, y) => x * y);

const METRICS = {
  euclidean: (a: Point, b: Point) => sqrt(sumOver(a, b, (x, y) => (x - y) ** 2)),
  sqeuclidean: (a: Point, b: Point) => sumOver(a, b, (x, y) => (x - y) ** 2),
  cityblock: (a: Point, b: Point) => sumOver(a, b, (x, y) => abs(x - y)),
  cosine: (a: Point, b: Point) => 1 - dot(a, b) / sqrt(dot(a, a) * dot(b, b)),
  hamming: (a: Point, b: Point) => sumOver(a, b, (x, y) => +(x !== y)) / a.length,
  jaccard: (a: Point, b: Point) =>
    sumOver(a, b, (x, y) => +(!x !== !y)) / sumOver(a, b, (x, y) => +(x !== 0 || y !== 0)),
};

/** Points of small integers, none at the origin. */
function points(count: number, length: number, seed: number): Point[] {
  return Array.from({ length: count }, (_, i) => randomInts(length, 5, seed + i).with(0, 1 + i));
}

// Either side of the tiles, the segments, and the choice of what a vector holds.
test.each([
  [257, 33, 1],
  [3, 257, 7],
  [3, 7, 8],
  [8, 16, 48],
  [7, 16, 17],
  [65, 67, 49],
  [1, 5, 1024],
  [3, 6, 2051],
])('%d by %d points of %d coordinates', (m, n, length) => {
  const [a, b] = [points(m, length, 0), points(n, length, 1000)];
  for (const [name, measure] of Object.entries(METRICS)) {
    const metric = name as keyof typeof METRICS;
    const expected = Float64Array.from(a.flatMap((p) => b.map((q) => measure(p, q))));
    for (const dtype of ['float32', 'float64'] as const) {
      const got = nd.cdist(nd.array(a, { dtype }), nd.array(b, { dtype }), { metric });
      expect(worstError(got, expected, 1)).toBeLessThan(dtype === 'float32' ? 1e-7 : 1e-15);
    }
  }
});

test.each([3, 40, 100])('points of %d coordinates are at no distance from themselves', (length) => {
  const x = toNd(randomDense('float32', [3, 300, length]));
  for (const metric of ['euclidean', 'cosine'] as const) {
    const [first, ...others] = onEachTeam(() => nd.cdist(x, x, { metric }));
    for (const each of others) expectSame(each, doubles(first), metric);
    expectSame(first.mT, doubles(first), 'transposed');
    expect(first.matrixDiagPart().max().item()).toBeLessThan(1e-15);
  }
});

// Across points, along coordinates, and by a matrix product.
test.each([
  [5, 3, 1e-6],
  [5, 100, 1e-6],
  [256, 64, 1e-5],
])('float32 distances whose squares leave the range, %d points of %d', (count, length, bound) => {
  const x = nd.array(points(count, length, 0), { dtype: 'float32' });
  for (const scale of [2 ** -90, 2 ** -70, 2 ** 80]) {
    const scaled = x.multiply(scale);
    const got = nd.cdist(scaled, scaled).divide(scale);
    expect(worstError(got, doubles(nd.cdist(x, x)), 1)).toBeLessThan(bound);
  }
});
