import * as nd from 'stridewise';

type Fn = (x: nd.NDArray) => nd.NDArray;

const { special } = nd;
const { PI } = Math;

const slope =
  (fn: Fn): Fn =>
  (x) =>
    nd.grad((y: nd.NDArray) => fn(y).sum())(x);

function expectNear(fn: Fn, x: number[], expected: number[]): void {
  nd.testing.assertAllclose(fn(nd.array(x)), expected, { rtol: 1e-13 });
}

test('sinc has its derivatives at and beside 0', () => {
  expectNear(slope(nd.sinc), [0, 1e-9, 1, 1e6 + 1], [0, (-1e-9 * PI ** 2) / 3, -1, -1 / (1e6 + 1)]);
  expectNear(slope(slope(nd.sinc)), [0, 1], [-(PI ** 2) / 3, 2]);
});

test('the Bessel functions have their derivatives at 0, and where they overflow', () => {
  expectNear(slope(slope(nd.i0)), [0, 800, -800], [0.5, Infinity, Infinity]);
  expectNear(slope(special.i1e), [0], [0.5]);
});

test('logNdtr has its derivatives far into the left tail', () => {
  expectNear(slope(special.logNdtr), [-1e200, -1e4, 50], [1e200, 1e4 + 1e-4 - 2e-12, 0]);
  expectNear(slope(slope(special.logNdtr)), [-1e10, -1e4, 0], [-1, -0.9999999900000006, -2 / PI]);
});

test('with infinitely many degrees of freedom, stdtr has the slope of ndtr', () => {
  const fn: Fn = (t) => special.stdtr(Infinity, t);
  expectNear(slope(fn), [0, 2], [1 / Math.sqrt(2 * PI), Math.exp(-2) / Math.sqrt(2 * PI)]);
});

test.each<Fn>([
  (a) => special.betainc(a, 1, 0.5),
  (b) => special.betainc(1, b, 0.5),
  (df) => special.stdtr(df, 1),
  (df) => special.stdtrit(df, 0.9),
  (x) => special.zeta(x),
  (x) => special.zeta(x, 2),
])('%s has no derivative', (fn) => {
  expect(() => slope(fn)(nd.array([2]))).toThrow('no derivative');
});
