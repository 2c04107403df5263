import * as nd from 'stridewise';
import {
  doubles,
  expectSame,
  onEachTeam,
  onEachThreadCount,
  randomDense,
  randomInts,
  replayFamily,
  toNd,
} from '../../support';
import { PATTERNS } from './patterns';

replayFamily('sort');

/** Either side of the networks, the partition's minimum and the threads' share. */
const LENGTHS = [
  1, 2, 4, 5, 12, 13, 16, 17, 33, 127, 128, 129, 256, 257, 258, 2047, 2049, 32768, 70001,
];

function stableOrder(values: Float64Array, sign = 1): Float64Array {
  const order = Array.from(values.keys()).sort((a, b) => sign * (values[a] - values[b]));
  return Float64Array.from(order);
}

describe.each(Object.keys(PATTERNS))('on %s input', (pattern) => {
  test('sort, argsort and topK agree with a stable sort at every length', () => {
    for (const length of LENGTHS) {
      const values = PATTERNS[pattern](length);
      const [up, down] = [stableOrder(values), stableOrder(values, -1)];
      for (const dtype of ['float32', 'int64'] as const) {
        const x = nd.array(values, { dtype });
        const context = `${length} ${dtype}`;
        expectSame(x.sort(), values.toSorted(), `sort ${context}`);
        expectSame(x.argsort(), up, `argsort ${context}`);
        expectSame(x.argsort({ descending: true }), down, `descending ${context}`);
        for (const k of [1, 3, 4, 5, length >> 5, length >> 1].filter((each) => each <= length)) {
          expectSame(x.topK(k).indices, down.subarray(0, k), `top ${k} of ${context}`);
          const least = x.topK(k, { largest: false });
          expectSame(least.indices, up.subarray(0, k), `least ${k} of ${context}`);
        }
      }
    }
  });

  test('partition and argpartition place each rank, and lose no element', () => {
    for (const length of [1, 16, 17, 64, 257, 600, 2048, 4097, 70001]) {
      const values = PATTERNS[pattern](length);
      const sorted = values.toSorted();
      for (const dtype of ['float32', 'int64'] as const) {
        const x = nd.array(values, { dtype });
        for (const kth of [[0], [length >> 1], [length - 1, length >> 2, length >> 2]]) {
          const positions = x.argpartition(kth);
          expectSame(positions.sort(), PATTERNS.ascending(length), 'positions');
          const parted = x.partition(kth);
          expectSame(parted.sort(), sorted, 'elements');
          for (const got of [doubles(parted), doubles(positions).map((at) => values[at])]) {
            for (const k of kth) {
              const fits = (v: number, i: number) =>
                (i < k || v >= sorted[k]) && (i > k || v <= sorted[k]);
              expect(got.every(fits)).toBe(true);
            }
          }
        }
      }
    }
  });
});

test.each([2, 3, 8, 16, 17, 65])(
  'argpartition keeps each side of %d elements in its order',
  (length) => {
    const values = randomInts(400 * length, 9, length);
    const rows = Array.from({ length: 400 }, (_, row) =>
      Array.from(values.slice(row * length, (row + 1) * length)),
    );
    for (const kth of [0, length >> 1, length - 1]) {
      const expected = rows.flatMap((row) => {
        const pivot = row.toSorted((a, b) => a - b)[kth];
        const sideOf = (at: number) => Math.sign(row[at] - pivot);
        return [...row.keys()].sort((a, b) => sideOf(a) - sideOf(b));
      });
      for (const dtype of ['uint8', 'float32', 'float64'] as const) {
        const positions = nd.array(rows, { dtype }).argpartition(kth);
        expect(Array.from(doubles(positions))).toEqual(expected);
      }
    }
  },
);

test('argsort tells apart wide keys that differ only in their lowest bits', () => {
  const values = Float64Array.from(randomInts(5000, 600, 3)).map(
    (v) => (v % 3 === 0 ? -1e300 : 1) * (1 + (v >> 1) * 2 ** -52),
  );
  expectSame(nd.argsort(values), stableOrder(values), 'argsort');
});

test('a long sort keeps zeros of either sign in their order', () => {
  const values = Float64Array.from(randomInts(40000, 4, 5)).map((v) => [-0, 0, 1, -1][v]);
  for (const descending of [false, true]) {
    const expected = stableOrder(values, descending ? -1 : 1).map((at) => values[at]);
    expectSame(nd.array(values, { dtype: 'float16' }).sort({ descending }), expected, 'zeros');
  }
});

test('NaN ranks largest whatever its sign and payload', () => {
  const bits = Uint32Array.of(0xffc00001, 0x7f800000, 0x7f800001, 0xff800000);
  const x = nd.frombuffer(bits, { dtype: 'float32' });
  expect(x.sort().toArray()).toEqual([-Infinity, Infinity, NaN, NaN]);
  expect(x.argsort().toArray()).toEqual([3n, 1n, 0n, 2n]);
  expect(x.partition(1).item(1)).toBe(Infinity);
});

test('any non-zero byte of a bool array is true', () => {
  const x = nd.frombuffer(Uint8Array.of(7, 0, 255, 1), { dtype: 'bool' });
  expect(x.argsort().toArray()).toEqual([1n, 0n, 2n, 3n]);
});

test('partition works along any axis, on complex numbers and with many ranks', () => {
  for (const dtype of ['uint8', 'bfloat16', 'complex64'] as const) {
    const x = toNd(randomDense(dtype, [300, 3]));
    expect(x.partition(-7, 0).get(-7).toArray()).toEqual(x.sort(0).get(-7).toArray());
    expect(x.partition(nd.arange(300), 0).toArray()).toEqual(x.sort(0).toArray());
    const rows = doubles(x.argpartition(9, 0).get(9));
    expect([...rows].map((row, column) => x.item(row, column))).toEqual(x.sort(0).get(9).toArray());
  }
});

test.each([
  [1, 300_001, onEachTeam],
  [3, 40_000, onEachThreadCount],
  [3, 100_001, onEachTeam],
  [20_001, 5, onEachTeam],
  [70, 1000, onEachTeam],
])('%d rows of %d give one answer on any number of threads', (rows, length, onThreads) => {
  const x = toNd(randomDense('int16', [rows, length]));
  const ops = [
    () => x.sort(),
    () => x.argsort(),
    () => x.topK(2).indices,
    () => x.partition(length >> 1),
    () => x.argpartition(length >> 1),
  ];
  for (const [i, run] of ops.entries()) {
    const [alone, ...others] = onThreads(run);
    for (const each of others) expectSame(each, doubles(alone), `op ${i}`);
  }
  expectSame(x.sort().get(-1), doubles(x.get(-1)).sort(), 'last row');
});

test('argsort of narrow keys holds at the ends of a dtype, and in every row', () => {
  const draws = nd.asarray(randomInts(3 * 200, 50, 1), { shape: [3, 200] });
  const wanted = Float64Array.from([...draws].flatMap((row) => [...stableOrder(doubles(row))]));
  for (const dtype of ['int8', 'uint16', 'int32', 'int64', 'uint64'] as const) {
    const { min, max } = nd.iinfo(dtype);
    const x = draws.astype(dtype);
    expectSame(x.add(min).argsort(), wanted, `lowest ${dtype}`);
    expectSame(nd.subtract(max, x).argsort({ descending: true }), wanted, `highest ${dtype}`);
  }
});
