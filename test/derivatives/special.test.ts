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

test('the derivatives of i1 keep their digits beside 0', () => {
  expectNear(slope(special.i1), [Number.MIN_VALUE], [0.5]);
  expectNear(slope(slope(special.i1)), [1e-10], [3.75e-11]);
  expectNear(slope(slope(slope(special.i1))), [0], [0.375]);
});

// The long numbers in this file are from mpmath.
test.each([
  [
    'i0e',
    [
      -0.7446554281055171, 0.046173640864524544, -0.00013654173297546155, 6.307831541594096e-12,
      -6.3078313050504004e-27,
    ],
  ],
  [
    'i1e',
    [
      0.33323981046145645, -0.01943526356790907, -0.0001349509250983835, -6.307830595419341e-12,
      -6.3078313050504e-27,
    ],
  ],
] as const)('the slope of %s keeps its digits far out', (name, expected) => {
  const x = [0.2, -3, 129, -10000000.0, 1e17];
  expectNear(slope(special[name]), x, [...expected]);
  const single = slope(special[name])(nd.array(x, { dtype: 'float32' }));
  nd.testing.assertAllclose(single, [...expected], { rtol: 2e-7 });
});

test('the slope of lgamma keeps its digits at the float32 nearest to a zero', () => {
  const x = nd.array(
    [
      1.4616321325302124, -0.5040830373764038, -1.5734984874725342, -2.6107208728790283,
      -10.708741188049316,
    ],
    { dtype: 'float32' },
  );
  const expected = [
    -1.203605254910667e-8, -2.602549550299359e-7, -1.4226449024506777e-7, -4.811107649295407e-8,
    -5.464664894296032e-6,
  ];
  nd.testing.assertAllclose(slope(nd.lgamma)(x), expected, { rtol: 1.2e-7 });
});

test('the slope of betaln keeps its digits in the larger argument', () => {
  // beta(a, 1) is 1 / a.
  const a = [0.5, 1001, 1e12, 1e17];
  const expected = a.map((x) => -1 / x);
  expectNear(
    slope((x) => special.betaln(x, 1)),
    a,
    expected,
  );
  expectNear(
    slope((x) => special.betaln(1, x)),
    a,
    expected,
  );
});

test('stdtr has a slope where the square of t overflows', () => {
  const t = nd.array([1e160, -1e160]);
  const tail = special.stdtr(0.01, -1e160).toNumber();
  nd.testing.assertAllclose(slope((x) => special.stdtr(0.01, x))(t).multiply(1e162), [tail, tail], {
    rtol: 1e-12,
  });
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
