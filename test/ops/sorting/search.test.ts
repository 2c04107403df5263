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

replayFamily('search');

describe.each([15, 16, 17, 257, 513, 200_003])('%d values', (count) => {
  const values = randomInts(count, 1000, count);
  const evens = nd.arange(0, 1002, 2);
  const each = (rule: (value: number) => number) => Float64Array.from(values, rule);
  const onThreads = count > 100_000 ? onEachTeam : onEachThreadCount;
  const check = (run: () => nd.NDArray, expected: Float64Array, name: string) => {
    for (const got of onThreads(run)) expectSame(got, expected, name);
  };

  test('are located on any number of threads', () => {
    check(
      () => evens.searchsorted(values),
      each((v) => (v + 1) >> 1),
      'searchsorted',
    );
    check(
      () => nd.digitize(values, evens.get('::-1')),
      each((v) => 500 - (v >> 1)),
      'digitize',
    );
    check(
      () => nd.interp(values, evens, evens.multiply(3)),
      each((v) => 3 * v),
      'interp',
    );
  });

  test('are counted on any number of threads', () => {
    const [ones, pairs] = [new Float64Array(1000), new Float64Array(500)];
    for (const value of values) {
      ones[value]++;
      pairs[value >> 1]++;
    }
    check(() => nd.bincount(values, { minlength: 1000 }), ones, 'bincount');
    check(() => nd.histogram(values, { bins: 500, range: [0, 1000] }).hist, pairs, 'equal bins');
    check(() => nd.histogram(values, { bins: evens }).hist, pairs, 'edges');
  });
});

test('a list that is not sorted still gives positions inside it', () => {
  const list = [NaN, 5, NaN, 1, 9, -2];
  const positions = nd.searchsorted(list, [...list, -Infinity, Infinity]).toTypedArray();
  expect(positions.every((at) => at >= 0n && at <= 6n)).toBe(true);
});

test.each([0.25, 1, 7.5, 40])('interp walks values that ascend by %d, past both ends', (step) => {
  const xp = nd.arange(3000).floorDivide(2).multiply(2);
  const fp = nd.asarray(randomInts(3000, 100, 1));
  const x = nd.arange(-100, 3100, step);
  // Descending values are each searched for.
  const wanted = nd.interp(x.flip(), xp, fp, { left: -1, right: -2 }).flip();
  const onThreads = x.size > 10_000 ? onEachTeam : onEachThreadCount;
  onThreads(() =>
    expectSame(nd.interp(x, xp, fp, { left: -1, right: -2 }), doubles(wanted), 'interp'),
  );
});

test('interp refuses a NaN or a fall anywhere among its points', () => {
  for (const at of [1, 32, 33, 99]) {
    for (const bad of [Number.NaN, -1]) {
      const xp = nd.arange(100).astype('float64').set(at, bad);
      expectCode(() => nd.interp(0, xp, xp), 'ERR_ND_VALUE');
    }
  }
  expectCode(() => nd.interp(0, [Number.NaN], [1]), 'ERR_ND_VALUE');
});
