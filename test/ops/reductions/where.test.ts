// What the fixture cannot show of the option `where`: gradients, large arrays and `out`.

import * as nd from 'stridewise';
import { call, replayFamily } from '../../support';

replayFamily('masked');

const NAMES = 'sum prod mean var std min max'.split(' ').flatMap((name) => [name, `nan${name}`]);
const startOf = (name: string) => (/min|max/.test(name) ? { initial: 0.5 } : {});

test.each(NAMES)('the gradient of %s is that of the chosen elements, and 0 elsewhere', (name) => {
  const where = [false, true, false, true, true, false];
  const gradient = nd.grad((x: nd.NDArray) => call(name, x, { where, ...startOf(name) }));
  const [a, b, c] = nd
    .grad((x: nd.NDArray) => call(name, x, startOf(name)))(nd.array([2, -3, 5]))
    .toArray() as number[];
  const x = nd.array([NaN, 2, Infinity, -3, 5, -Infinity]);
  for (const each of [gradient, nd.compile(gradient)]) {
    nd.testing.assertAllclose(each(x), [0, a, 0, b, c, 0], { rtol: 1e-14 });
  }
});

test('a lane with nothing chosen has a gradient of 0', () => {
  const where = [[true], [false]];
  const x = nd.array([1, 3, NaN, 4]).reshape([2, 2]);
  const slopes = (name: string) =>
    nd.grad((y: nd.NDArray) => call(name, y, 1, { where }).nansum())(x);
  nd.testing.assertArrayEqual(slopes('mean').ravel(), [0.5, 0.5, 0, 0]);
  nd.testing.assertArrayEqual(slopes('var').ravel(), [-1, 1, 0, 0]);
});

test('a NaN that is left out does not reach the gradient of a given mean', () => {
  const spread = (mean: nd.NDArray) => nd.var([1, NaN, 3], { mean, where: [true, false, true] });
  expect(nd.grad(spread)(nd.array(1)).item()).toBe(-2);
});

test('a weight of 0 has its gradient in logsumexp', () => {
  const slopes = nd.grad((b: nd.NDArray) => nd.logsumexp([0, Math.LN2, NaN], { b }));
  nd.testing.assertAllclose(slopes(nd.array([1, 0, 0])), [1, 2, 0]);
});

test.each([
  [[0, -40], [1, 1], Math.exp(-40), 1],
  [[-40, 0], [3, -1], -3 * Math.exp(-40), -1],
  [[0, 0, -40], [1, -1, -1], -40, -1],
  [[0, 0], [1e-30, 1e-30], Math.log(2e-30), 1],
])('logsumexp of %j with weights %j keeps its small terms', (x, b, value, sign) => {
  const logOfSize = (y: nd.ArrayLike) => nd.logsumexp(y, { b: nd.multiply(b, sign) });
  nd.testing.assertAllclose(logOfSize(x), value, { rtol: 1e-14 });
  expect(nd.logsumexp(x, { b: nd.multiply(b, -sign) }).item()).toBeNaN();
  const slopes = nd.grad((y: nd.NDArray) => logOfSize(y))(nd.array(x));
  const shares = nd.subtract(x, value).exp().multiply(b).multiply(sign);
  nd.testing.assertAllclose(slopes, shares, { rtol: 1e-13 });
});

test.each([2047, 2048, 300_000])('%i elements reduce as the chosen ones do', (size) => {
  const clean = nd.random.defaultRng(1).normal(1, 1e-3, size);
  const where = nd.random.defaultRng(2).random(size).less(0.4);
  const x = nd.where(where, clean, NaN).copy();
  for (const name of NAMES) {
    const expected = call(name, clean.get(where), startOf(name));
    nd.testing.assertAllclose(call(name, x, { where, ...startOf(name) }), expected, {
      rtol: 1e-10,
    });
  }
});

describe('an elementwise op', () => {
  test.each([6, 5000])('keeps the rest of an out of %i elements', (size) => {
    const x = nd.arange(size);
    const where = x.remainder(3).equal(0);
    const out = nd.full([2 * size], -1, { dtype: 'float32' }).get('::-2');
    expect(x.add(0.5, { where, out })).toBe(out);
    nd.testing.assertArrayEqual(out, nd.where(where, x.add(0.5), -1));
    const expected = nd.where(where, x.flip().negative(), x);
    nd.testing.assertArrayEqual(x.flip().negative({ where, out: x }), expected);
  });

  test('keeps integers that the dtype of the result could not hold', () => {
    const out = nd.array([2n ** 62n + 1n, 0n]);
    nd.less([1, 1], 2, { where: [false, true], out });
    expect(out.toArray()).toEqual([2n ** 62n + 1n, 1n]);
  });

  test('passes gradients only to what it chose, and to what out kept', () => {
    const logs = (x: nd.NDArray) => x.log({ where: x.greater(0), out: x.multiply(3) }).sum();
    const x = nd.array([0, 2, -1]);
    expect(nd.grad(logs)(x).toArray()).toEqual([3, 0.5, 3]);
    expect(
      nd
        .compile(nd.vmap(nd.grad(logs)))(x)
        .toArray(),
    ).toEqual([3, 0.5, 3]);
  });
});

describe('applyOverAxes', () => {
  const x = nd.arange(24).reshape([2, 3, 4]);

  test('takes a function that drops the axis, or one that keeps it', () => {
    const sums = x.sum([0, 2], { keepdims: true });
    nd.testing.assertArrayEqual(nd.applyOverAxes(nd.sum, x, [0, -1]), sums, { strict: true });
    nd.testing.assertArrayEqual(nd.applyOverAxes(nd.cumsum, x, [1, 1]), x.cumsum(1).cumsum(1));
  });

  test('refuses any other rank, and a bad axis before any call', () => {
    expect(() => nd.applyOverAxes((y) => y.sum(), x, 0)).toThrow('returned shape [] for shape');
    const fn = jest.fn(nd.sum);
    expect(() => nd.applyOverAxes(fn, x, [0, 3])).toThrow('axis 3 is out of range');
    expect(fn).not.toHaveBeenCalled();
  });
});
