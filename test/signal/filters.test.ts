import * as nd from 'stridewise';
import {
  call,
  type Dense,
  expectArray,
  expectCode,
  onEachTeam,
  replayFamily,
  toNd,
} from '../support';

const { tables } = replayFamily('filters');

const { signal } = nd;
const { assertAllclose, assertArrayEqual } = nd.testing;
const FLOATS = ['float32', 'float64'] as const;

const noise = (shape: number[], seed = 1) => nd.random.defaultRng(seed).standardNormal(shape);
const valuesOf = (x: nd.NDArray) => x.toArray() as number[];

/** The difference equation, as it is defined. */
function recur(b: number[], a: number[], x: number[]): number[] {
  const y: number[] = [];
  for (let t = 0; t < x.length; t++) {
    let sum = 0;
    for (let k = 0; k < b.length && k <= t; k++) sum += b[k] * x[t - k];
    for (let k = 1; k < a.length && k <= t; k++) sum -= a[k] * y[t - k];
    y.push(sum / a[0]);
  }
  return y;
}

/** A stable filter with these numbers of coefficients. */
function transfer(above: number, below: number): nd.NDArray[] {
  const a = noise([below], 2);
  a.set(0, a.abs().sum().multiply(2));
  return [noise([above], 3), a];
}

const toleranceOf = (dtype: string) => ({ atol: dtype === 'float32' ? 1e-4 : 1e-12 });

// Sections run up to four at once, and the delays of orders up to 8 are kept in registers.
test.each([1, 2, 3, 4, 5, 9])('%i sections follow their equations', (count) => {
  const sos = signal.butter(2 * count, 0.4);
  const x = noise([300]);
  const rows = sos.toArray({ ndim: 2 });
  const expected = rows.reduce((y, row) => recur(row.slice(0, 3), row.slice(3), y), valuesOf(x));
  for (const dtype of FLOATS) {
    const both = x.astype(dtype).broadcastTo([2, 300]);
    for (const y of [both, both.get(0)].map((each) => signal.sosfilt(sos.astype(dtype), each))) {
      assertAllclose(y, nd.broadcastTo(expected, y.shape), toleranceOf(dtype));
    }
  }
});

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 30])('order %i follows its equation', (order) => {
  const [b, a] = transfer(order + 1, order + 1);
  const x = noise([100]);
  const expected = recur(valuesOf(b), valuesOf(a), valuesOf(x));
  for (const dtype of FLOATS) {
    const both = x.astype(dtype).broadcastTo([2, 100]);
    for (const each of [both, both.get(0)]) {
      const y = signal.lfilter(b.astype(dtype), a.astype(dtype), each);
      assertAllclose(y, nd.broadcastTo(expected, y.shape), toleranceOf(dtype));
    }
  }
});

describe.each(FLOATS)('in %s', (dtype) => {
  const sos = signal.butter(9, 0.2).astype(dtype);
  const typed = (above: number, below: number) =>
    transfer(above, below).map((x) => x.astype(dtype));
  type Run = (x: nd.NDArray, zi: nd.NDArray) => { y: nd.NDArray; zf: nd.NDArray };
  const byTransfer =
    ([b, a]: nd.NDArray[]): Run =>
    (x, zi) =>
      signal.lfilter(b, a, x, { zi });
  const FILTERS: [string, Run, (channels: number) => number[]][] = [
    ['sections', (x, zi) => signal.sosfilt(sos, x, { zi }), (channels) => [5, channels, 2]],
    ['a filter of high order', byTransfer(typed(4, 12)), (channels) => [channels, 11]],
    ['a finite filter', byTransfer(typed(41, 1)), (channels) => [channels, 40]],
  ];

  test.each(FILTERS)('chunks through %s give the bits of the whole', (_, run, shapeFor) => {
    const sizes = [1, 0, 7, 39, 40, 41, 130, 4500, 2];
    for (const channels of [1, 3]) {
      const x = noise([channels, 4760]).astype(dtype);
      let state: nd.NDArray = noise(shapeFor(channels), 4).astype(dtype);
      const whole = run(x, state);
      let start = 0;
      for (const size of sizes) {
        const range = nd.slice(start, start + size);
        const { y, zf } = run(x.get(':', range), state);
        assertArrayEqual(y, whole.y.get(':', range));
        [state, start] = [zf, start + size];
      }
      assertArrayEqual(state, whole.zf);
    }
  });

  // A long lone channel runs from four to eight sections in the lanes of a vector.
  test.each([3, 4, 7, 8, 9, 17])(
    'a lone channel through %i sections gives the bits of one among others',
    (count) => {
      const sections = signal.butter(2 * count, 0.4).astype(dtype);
      for (const length of [511, 512, 519, 17000]) {
        const [x, zi] = [noise([2, length]), noise([count, 2, 2])].map((each) =>
          each.astype(dtype),
        );
        const among = signal.sosfilt(sections, x, { zi });
        const lone = signal.sosfilt(sections, x.get(1), { zi: zi.get(':', 1) });
        assertArrayEqual(lone.y, among.y.get(1));
        assertArrayEqual(lone.zf, among.zf.get(':', 1));
      }
    },
  );

  // Either side of a vector and of a wide band, and of a block of each.
  test.each([
    [2, 4200],
    [5, 1030],
    [16, 127],
    [17, 128],
    [67, 70],
    [130, 65],
  ])('%i channels of %i samples give the bits that each does alone', (channels, length) => {
    const x = noise([channels, length]).astype(dtype);
    const zi = noise([5, channels, 2], 2).astype(dtype);
    const alone = nd.unstack(x).map((row, at) => signal.sosfilt(sos, row, { zi: zi.get(':', at) }));
    const [y, zf] = [
      nd.stack(alone.map(({ y }) => y)),
      nd.stack(
        alone.map(({ zf }) => zf),
        1,
      ),
    ];
    const rows = signal.sosfilt(sos, x, { zi });
    const columns = signal.sosfilt(sos, x.T.copy(), { axis: 0, zi: zi.swapaxes(1, 2) });
    for (const each of [rows.y, columns.y.T]) assertArrayEqual(each, y);
    for (const each of [rows.zf, columns.zf.swapaxes(1, 2)]) assertArrayEqual(each, zf);
  });

  test('a decaying signal never becomes subnormal, and other ops still can', () => {
    const { smallestNormal } = nd.finfo(dtype);
    const decay = nd.array([[1, 0, 0, 1, -0.75, 0]], { dtype });
    const y = signal.sosfilt(decay, nd.arange(3000).equal(0));
    const last = y.get(y.greater(0)).min().toNumber();
    expect(last).toBeGreaterThanOrEqual(smallestNormal);
    expect(last).toBeLessThan(smallestNormal / 0.75);
    expect(y.item(-1)).toBe(0);
    expect(nd.array([smallestNormal], { dtype }).multiply(0.5).item(0)).toBe(smallestNormal / 2);
  });

  // Lone outputs, single vectors of periods, tiles, and several blocks.
  test.each([
    [3, 2, 3, 7],
    [2, 50, 40, 9],
    [7, 3, 20, 4],
    [1, 2, 33, 8],
    [1, 5, 700, 31],
    [4, 1, 1100, 17],
    [3, 4, 9000, 25],
    [16, 45, 6000, 101],
  ])('resampling by %i / %i of %i samples with %i taps is exact', (up, down, length, count) => {
    const [x, taps] = [noise([length, 2]), noise([count], 2)].map((v) => v.multiply(9).round());
    const divisor = nd.gcd(BigInt(up), BigInt(down)).toNumber();
    const [raise, lower] = [up / divisor, down / divisor];
    const raised = nd.zeros([length * raise + count]);
    raised.set(nd.slice(0, length * raise, raise), x.get(':', 1));
    const kept = nd.slice((count - 1) >> 1, ((count - 1) >> 1) + length * raise, lower);
    const expected = nd.convolve(raised, taps, { method: 'direct' }).get(kept).multiply(raise);
    for (const given of [x, x.get(':', '1:').copy()]) {
      const y = signal.resamplePoly(given.astype(dtype), up, down, { window: taps });
      assertArrayEqual(y.get(':', -1), expected);
    }
  });
});

test('no result depends on the threads', () => {
  const x = noise([50, 2000]);
  const sos = signal.butter(6, 0.1);
  const runs = [
    () => signal.sosfilt(sos, x),
    () => signal.sosfilt(sos, x.T.copy(), { axis: 0 }),
    () => signal.resamplePoly(x.ravel(), 3, 7),
  ];
  for (const run of runs) {
    const [first, ...others] = onEachTeam(run);
    for (const other of others) assertArrayEqual(other, first);
  }
});

test('every thread has its subnormal numbers back after filtering', () => {
  const x = noise([50, 2000]);
  const sos = signal.butter(8, 0.1);
  const tiny = nd.full([1 << 20], Number.MIN_VALUE);
  const sums = onEachTeam(() => {
    for (const each of [x, x.get(0)]) signal.sosfilt(sos, each).sum().item();
    return tiny.add(tiny).view('int64').min();
  });
  for (const sum of sums) expect(sum.item()).toBe(2n);
});

test('each padtype extends the signal as in SciPy', () => {
  const calls = tables.zeroPhase as [string, Dense[], object, Dense][];
  expect(calls).toHaveLength(16);
  for (const [name, args, options, expected] of calls) {
    const y = call(`signal.${name}`, ...args.map((x) => toNd(x)), options);
    expectArray(y, expected, { atol: 1e-12, context: `${name} ${JSON.stringify(options)}` });
  }
});

test('sosfiltfilt pads a captured filter of odd order alike under offload', async () => {
  const sos = signal.butter(5, 0.1);
  const x = noise([200]);
  const smooth = (each: nd.NDArray) => signal.sosfiltfilt(sos, each);
  assertArrayEqual(await nd.offload(() => smooth(x)), smooth(x));
  assertAllclose(smooth(x), signal.sosfiltfilt(sos, x, { padlen: 18 }), { atol: 1e-13 });
});

test('errors name the values at fault', () => {
  const sos = signal.butter(4, 0.2);
  const value = (run: () => unknown) => expectCode(run, 'ERR_ND_VALUE');
  const shape = (run: () => unknown) => expectCode(run, 'ERR_ND_SHAPE');
  expect(value(() => signal.butter(4, 300, { fs: 500 }))).toMatch(/250 for fs 500, got 300/);
  expect(shape(() => signal.sosfiltfilt(sos, nd.ones(15)))).toMatch(/15 samples.*which is 15/);
  expect(shape(() => signal.sosfilt(sos, nd.ones([3, 9]), { zi: signal.sosfiltZi(sos) }))).toMatch(
    /zi must have shape \[2, 3, 2\].*got \[2, 2\]/,
  );
  expect(
    expectCode(() => signal.resamplePoly(nd.ones(9), 3, 2, { window: 5 }), 'ERR_ND_ARGUMENT'),
  ).toMatch(/\['kaiser', 5\].*got 5/);
  const summing = nd.concatenate([sos, [[1, 0, 0, 1, -1, 0]]]);
  for (const run of [signal.sosfiltZi, nd.compile((x: nd.NDArray) => signal.sosfiltZi(x))]) {
    expect(value(() => run(summing))).toMatch(/section 2 sums to 0/);
  }
});
