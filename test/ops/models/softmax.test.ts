import * as nd from 'stridewise';
import {
  call,
  doubles,
  expectSame,
  onEachTeam,
  onEachThreadCount,
  randomDense,
  replayFamily,
  toNd,
  worstError,
} from '../../support';

replayFamily('softmax');

const { exp, log, sqrt } = Math;
const total = (values: Float64Array) => values.reduce((sum, value) => sum + value, 0);

/** For values small enough to need no shift. */
function expectedOf(row: Float64Array): Float64Array[] {
  const sum = total(row.map(exp));
  const mean = total(row) / row.length;
  const deviation = sqrt(total(row.map((v) => (v - mean) ** 2)) / row.length) || 1;
  return [
    row.map((v) => exp(v) / sum),
    row.map((v) => v - log(sum)),
    Float64Array.of(log(sum)),
    row.map((v) => (v - mean) / deviation),
  ];
}

const applyAll = (x: nd.NDArray) => [x.softmax(), x.logSoftmax(), x.logsumexp(-1), x.standardize()];

describe.each([
  ['float32', 3e-6],
  ['float64', 1e-11],
] as const)('in %s', (dtype, tolerance) => {
  test('rows either side of each vector, segment and thread threshold are accurate', () => {
    const short = Array.from({ length: 35 }, (_, i) => i + 1);
    for (const length of [...short, 1023, 1024, 1025, 2049, 32767, 32768, 100_003]) {
      const x = toNd(randomDense(dtype, [2, length], length)).divide(16);
      const expected = expectedOf(doubles(x.get(1)));
      for (const [i, result] of applyAll(x).entries()) {
        // Softmax is held to a relative error however small its values are.
        const error = worstError(result.get(1), expected[i], i === 0 ? 0 : 1);
        expect({ length, i, isClose: error < tolerance }).toEqual({ length, i, isClose: true });
      }
    }
  });

  test.each([
    [1, 400_001],
    [301, 1025],
    [40_001, 3],
  ])('%d rows of %d give the same bits on any number of threads, and alone', (rows, length) => {
    const x = toNd(randomDense(dtype, [rows, length])).divide(16);
    const [first, ...others] = onEachTeam(() => applyAll(x));
    for (const results of others) {
      for (const [i, each] of results.entries()) expectSame(each, doubles(first[i]), `op ${i}`);
    }
    for (const [i, alone] of applyAll(x.get(-1)).entries()) {
      expectSame(alone, doubles(first[i].get(-1)), `op ${i} on one row`);
    }
  });

  test('one NaN anywhere in a long row spoils all of it', () => {
    for (const at of [0, 9, 1024, 40_000]) {
      const x = nd.zeros([40_001], { dtype });
      x.set(at, NaN);
      for (const result of applyAll(x)) expect(doubles(result).every(Number.isNaN)).toBe(true);
    }
  });
});

test.each(['softmax', 'logSoftmax', 'standardize'] as const)('%s works in place', (name) => {
  for (const axis of [0, 1]) {
    const x = toNd(randomDense('float32', [5, 2051]));
    const expected = doubles(call(name, x, axis));
    expectSame(call(name, x, { axis, out: x }), expected, `axis ${axis}`);
  }
});

test.each(['softmax', 'logSoftmax'] as const)('%s of channels is that of packed rows', (name) => {
  const shapes = [
    [1, 1, 16],
    [2, 3, 15],
    [3, 32, 17],
    [2, 33, 65],
    [0, 2, 20],
    [2, 0, 20],
    [5, 21, 1003],
  ];
  for (const [turn, shape] of shapes.entries()) {
    const x = toNd(randomDense(turn % 2 ? 'float64' : 'float32', shape));
    const expected = doubles(call(name, x.mT.copy()).mT);
    const onThreads = x.size > 100_000 ? onEachTeam : onEachThreadCount;
    onThreads(() => expectSame(call(name, x, 1), expected, `${shape}`));
    const out = nd.empty(shape.toReversed(), { dtype: x.dtype }).T;
    expectSame(call(name, x, { axis: 1, out }), expected, `${shape} into another layout`);
    expectSame(call(name, x, { axis: 1, out: x }), expected, `${shape} in place`);
  }
});
