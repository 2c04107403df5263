import * as nd from 'stridewise';
import {
  byIndex,
  call,
  DTYPE_PER_SIZE,
  expectArray,
  expectCode,
  expectValues,
  randomDense,
  replayFamily,
  toNd,
} from '../../support';

replayFamily('shape');

test('any number of arrays are joined and split', () => {
  const x = randomDense('int16', [5000, 2]);
  const rows = nd.unstack(toNd(x));
  expectArray(nd.stack(rows), x);
  expectArray(nd.concatenate(rows), x.reshape([10_000]));
  expectArray(nd.vstack(nd.split(toNd(x), 5000)), x);
});

test('more arrays than the heap holds are refused', () => {
  expectCode(() => nd.unstack(nd.broadcastTo(0, [2 ** 31])), 'ERR_ND_TOO_LARGE');
  const holes = [nd.zeros(1)];
  holes.length = 2 ** 31;
  expectCode(() => nd.concatenate(holes), 'ERR_ND_TOO_LARGE');
  expectCode(() => call('concatenate', nd.eye(2)), 'ERR_ND_ARGUMENT');
});

test('`out` may overlap the arrays that are joined', () => {
  const x = nd.arange(4);
  const [low, high] = nd.split(x, 2);
  expectValues(nd.concatenate([high, low], { out: x }), 'float64', [2, 3, 0, 1]);
  const memory = new Float64Array([0, 1, 2, 3]);
  nd.stack([memory.subarray(2), memory.subarray(0, 2)], {
    out: nd.asarray(memory, { shape: [2, 2] }),
  });
  expect([...memory]).toEqual([2, 3, 0, 1]);
});

test('parts are writable views, and windows and diagonals read-only ones', () => {
  const x = nd.zeros([2, 2]);
  const views = [x.slidingWindowView([1, 2]), x.diag(), ...nd.meshgrid(x, x, { copy: false })];
  x.hsplit(2)[1].fill(1);
  x.unstack()[0].set(0, 2);
  expect(JSON.stringify(views.slice(0, 2))).toBe('[[[[[2,1]]],[[[0,1]]]],[2,1]]');
  for (const view of views) expectCode(() => view.fill(0), 'ERR_ND_READONLY');
});

test('ascontiguousarray copies only what is not packed', () => {
  const x = nd.zeros([2, 3]);
  expect([x, x.T].map((view) => nd.sharesMemory(view.ascontiguousarray(), x))).toEqual([
    true,
    false,
  ]);
});

test.each(DTYPE_PER_SIZE)('a large image of %s is padded and enlarged', (dtype) => {
  const x = randomDense(dtype, [131, 257, 3]);
  const mirror = (i: number, size: number) => size - 1 - Math.abs(size - 1 - Math.abs(i));
  const padded = byIndex(x, [141, 357, 3], ([i, j, k]) => [
    mirror(i - 3, 131),
    mirror(j - 70, 257),
    k,
  ]);
  const widths = [
    [3, 7],
    [70, 30],
    [0, 0],
  ];
  expectArray(nd.pad(toNd(x), widths, { mode: 'reflect' }), padded);
  const doubled = byIndex(x, [131, 514, 3], ([i, j, k]) => [i, j >> 1, k]);
  expectArray(nd.repeat(toNd(x), 2, { axis: 1 }), doubled);
  expectArray(nd.repeat(toNd(x), nd.full(257, 2), { axis: 1 }), doubled);
});

describe('applyAlongAxis', () => {
  const x = nd.arange(12).reshape([2, 3, 2]);

  test('puts the axes of each result in place of the axis', () => {
    const ends = nd.applyAlongAxis((lane) => lane.item(0) + lane.item(-1), 1, x);
    expectValues(ends, 'float64', [
      [4, 6],
      [16, 18],
    ]);
    const squares = nd.applyAlongAxis((lane) => lane.diag(), -2, x);
    expect(squares.shape).toEqual([2, 3, 3, 2]);
    expectValues(squares.get(1, '...', 0), 'float64', [
      [6, 0, 0],
      [0, 8, 0],
      [0, 0, 10],
    ]);
    expectValues(
      nd.applyAlongAxis((lane) => BigInt(lane.size), 0, nd.zeros([0, 2])),
      'int64',
      [0n, 0n],
    );
  });

  test('refuses results that differ in shape or would lose digits', () => {
    const ragged = (lane: nd.NDArray<'float64'>) => nd.zeros(lane.item(0));
    expectCode(() => nd.applyAlongAxis(ragged, 2, x), 'ERR_ND_SHAPE');
    const mixed = (lane: nd.NDArray<'float64'>) => (lane.item(0) === 0 ? 1n : 0.5);
    expectCode(() => nd.applyAlongAxis(mixed, 2, x), 'ERR_ND_DTYPE');
    expectCode(() => nd.applyAlongAxis(() => 0, 0, nd.zeros([2, 0])), 'ERR_ND_SHAPE');
    expectCode(() => call('applyAlongAxis', x, 0, x), 'ERR_ND_ARGUMENT');
  });

  test("passes on the function's errors under their own names", () => {
    expect(() => nd.applyAlongAxis((lane) => lane.take([9]), 0, x)).toThrow(/^take: index 9/);
  });

  test('survives the function disposing the array', () => {
    const own = x.copy();
    const copyLane = (lane: nd.NDArray) => {
      own.dispose();
      nd.ones(12);
      return lane;
    };
    expectValues(nd.applyAlongAxis(copyLane, 1, own), 'float64', x.toArray());
  });
});
