import * as nd from 'stridewise';
import {
  call,
  expectValues,
  onEachTeam,
  onEachThreadCount,
  randomDense,
  toDense,
  toNd,
} from '../../support';

const { abs } = Math;

test('a float32 sum does not stall at 2^24, along any axis', () => {
  const ones = nd.ones([2 ** 24 + 1000, 2], { dtype: 'float32' });
  expectValues(ones.sum(0), 'float32', [16778216, 16778216]);
  expectValues(ones.reshape([2, -1]).sum(1), 'float32', [16778216, 16778216]);
  expect(ones.get(':', 0).cumsum().item(-1)).toBe(16778216);
  ones.dispose();
});

test.each([
  ['float32', 2 ** -23],
  ['float64', 2 ** -52],
] as const)('the error of a %s sum does not grow with its length', (dtype, epsilon) => {
  const tenth = nd.full([], 0.1, { dtype }).item();
  const count = 2 ** 18;
  for (const width of [1, 3, 16]) {
    const x = nd.full([count, width], tenth, { dtype });
    expect(abs(x.sum(0).item(0) / count / tenth - 1)).toBeLessThan(3 * epsilon);
    expect(abs(x.mean().item() / tenth - 1)).toBeLessThan(3 * epsilon);
  }
});

test.each(['float16', 'bfloat16'] as const)('%s is accumulated in a wider type', (dtype) => {
  const ones = nd.ones([8192, 40], { dtype });
  expect(ones.sum(0).item(39)).toBe(8192);
  expect(ones.cumsum(0).item(-1, 0)).toBe(8192);
  expect(ones.multiply(512).mean().item()).toBe(512);
  expect(nd.array([-1024, 1024], { dtype }).std().item()).toBe(1024);
});

test.each([
  ['float32', 2 ** 20, 1e-7],
  ['float64', 2 ** 48, 1e-14],
] as const)('a large mean costs a %s variance no digits', (dtype, mean, tolerance) => {
  // Eighths, so that adding the mean is exact.
  const spread = nd.arange(120_000).multiply(7919).remainder(101).divide(8).astype(dtype);
  for (const shape of [
    [-1, 1],
    [-1, 3],
    [-1, 40],
    [5, -1],
  ]) {
    for (const axis of [0, 1, null]) {
      nd.scope(() => {
        const centred = spread.reshape(shape);
        const wanted = centred.astype('float64').var(axis);
        for (const got of [centred.add(mean).var(axis), centred.add(mean).nanvar(axis)]) {
          expect(nd.allclose(got, wanted, { rtol: tolerance, atol: 0 })).toBe(true);
        }
      });
    }
  }
});

test('equal elements have no variance, and a first outlier hides none', () => {
  expect(nd.full([10_001], 0.1).var().item()).toBe(0);
  const x = nd.zeros([4096]);
  x.set(0, 2 ** 40);
  expect(x.var().item()).toBe(2 ** 56 * 4095);
  expect(nd.var([1e200, -1e200, 1]).item()).toBe(Number.POSITIVE_INFINITY);
});

test.each([2, 9, 40_000])('a variance of %d huge elements overflows, and is not NaN', (count) => {
  const x = nd.tile([[1e308], [-1e308], [-1.7e308]], [count, 5]).get(`:${count}`);
  for (const spread of [nd.var, nd.nanstd]) {
    const results = (y: nd.NDArray) =>
      [spread(y), spread(y, 0), spread(y.T.copy(), 1)].map((each) => each.ravel().item(0));
    expect(results(x)).toEqual(Array(3).fill(Number.POSITIVE_INFINITY));
    expect(spread(x.astype('complex128')).item()).toBe(Number.POSITIVE_INFINITY);
    const withInfinity = x.copy().set(-1, 0, Number.NEGATIVE_INFINITY);
    expect(results(withInfinity)).toEqual(Array(3).fill(Number.NaN));
  }
});

test('a product overflows only if its result does', () => {
  expect(nd.arange(20_000).prod().item()).toBe(0);
  const swings = nd.concatenate([nd.full([9000], 2 ** 900), nd.full([9000], 2 ** -900), [3]]);
  expect(swings.prod().item()).toBe(3);
  expect(swings.astype('complex128').prod().item()).toEqual({ re: 3, im: 0 });
  expect(swings.get(':9000').prod().item()).toBe(Number.POSITIVE_INFINITY);
  expect(nd.prod([2 ** -1000, 2 ** -74]).item()).toBe(Number.MIN_VALUE);
});

test('initial is one of the factors of a product that would overflow without it', () => {
  const x = nd.full([3, 2, 2], 2 ** 40, { dtype: 'float32' });
  for (const product of [nd.prod, nd.nanprod]) {
    const scaled = product(x, { axis: [1, 2], initial: 2 ** -100 });
    expectValues(scaled, 'float32', [2 ** 60, 2 ** 60, 2 ** 60]);
    expect(product(x, { initial: 0 }).item()).toBe(0);
    expect(product(x, { initial: Number.NaN }).item()).toBeNaN();
  }
});

test('a wider out gets every digit', () => {
  const x = new Float32Array([2 ** 24, 1]);
  expect(nd.sum(x, { out: nd.zeros([]) }).item()).toBe(2 ** 24 + 1);
  expect(nd.mean(x, { out: nd.zeros([]) }).item()).toBe(2 ** 23 + 0.5);
  expect(nd.cumsum(x, { out: nd.zeros([2]) }).item(1)).toBe(2 ** 24 + 1);
});

describe('no result depends on the number of threads', () => {
  test.each(['sum', 'prod', 'var', 'nanmean', 'argmax', 'cumsum'])('%s', (name) => {
    for (const dtype of ['float32', 'float64'] as const) {
      nd.scope(() => {
        const flat = toNd(randomDense(dtype, [3 * 7 * 61 * 601])).divide(47.1);
        const views = [
          [-1, 3],
          [601, -1],
          [7, -1],
        ].map((shape) => flat.reshape(shape));
        for (const x of [...views, views[1].get('::2', '1:').T]) {
          for (const axis of [0, 1, null]) {
            // A scan shares out its lanes, and these have one or three.
            const isSerial = name === 'cumsum' && (axis === null || (axis === 0 && x === views[0]));
            const onThreads = isSerial ? onEachThreadCount : onEachTeam;
            const results = onThreads(() => call(name, x, axis), [2, 5]);
            const [alone, ...others] = results.map((each) => Buffer.from(toDense(each).bytes));
            expect(others.map((bytes) => bytes.equals(alone))).toEqual([true, true]);
          }
        }
      });
    }
  });
});
