import * as nd from 'stridewise';
import { call, expectArray, expectValues, replayFamily, toDense } from '../support';

const { special } = nd;
const { MAX_VALUE, MIN_VALUE } = Number;

replayFamily('special');

const OF_ONE = 'i0 i0e i1 i1e ndtr logNdtr ndtri erfinv erfcinv gamma digamma zeta'.split(' ');

test.each(['sinc', ...OF_ONE.map((name) => `special.${name}`)])(
  'a result of %s does not depend on its neighbours',
  (op) => {
    const ordinary = Array.from({ length: 40 }, (_, i) => 0.013 * (i + 1) ** 2 - 0.3);
    for (const dtype of ['float32', 'float64'] as const) {
      const alone = toDense(nd.stack(ordinary.map((x) => call(op, nd.full([], x, { dtype })))));
      for (const neighbour of [Number.NaN, Infinity, -3.5, 0, 1e-42, 14, 1e30]) {
        const pairs = ordinary.map((value) => [value, neighbour]);
        expectArray(call(op, nd.array(pairs, { dtype })).get(':', 0), alone);
      }
    }
  },
);

test.each([
  ['special.expit', 'sigmoid', [0.3]],
  ['special.gammainc', 'igamma', [2, 0.3]],
  ['special.gammaincc', 'igammac', [2, 0.3]],
  ['special.gammaln', 'lgamma', [0.3]],
  ['special.psi', 'special.digamma', [0.3]],
])('%s is %s', (alias, op, args) => {
  expectArray(call(alias, ...args), toDense(call(op, ...args)));
});

test('where leaves out elements, and their poles', () => {
  const out = nd.full([3], 7);
  special.gamma([4, -1, 5], { where: [true, false, true], out });
  expectValues(out, 'float64', [6, 7, 24]);
  expectValues(special.betainc(1, 1, [0.25, 2], { where: [true, false] }), 'float64', [0.25, 0]);
  expectValues(nd.ldexp([1, 1], 3, { where: [false, true] }), 'float64', [0, 8]);
});

test.each([
  ['float32', 14],
  ['float64', 23],
] as const)('gamma gives exactly the factorials that %s holds', (dtype, count) => {
  const factorials = [1n];
  for (let n = 1n; n < count; n++) factorials.push(n * factorials[factorials.length - 1]);
  const values = special.gamma(nd.arange(1, count + 1, { dtype })).toTypedArray();
  expect(Array.from(values, BigInt)).toEqual(factorials);
});

test('centres and zeros are exact', () => {
  expectValues(nd.sinc([-3, 2, 2 ** 60]), 'float64', [0, 0, 0]);
  expectValues(special.zeta([0, -2, -100, -1e300]), 'float64', [-0.5, 0, 0, 0]);
  expectValues(special.ndtr(0), 'float64', 0.5);
  expectValues(special.stdtr([0.1, 3, 1e9], 0), 'float64', [0.5, 0.5, 0.5]);
  expectValues(special.stdtrit([0.1, 3, 1e9], 0.5), 'float64', [0, 0, 0]);
});

describe('extreme arguments', () => {
  const sizes = [MIN_VALUE, 1e-300, 1e-20, 0.3, 1, 4, 17.5, 250, 1e9, 1e20, 1e300, MAX_VALUE];
  const chances = [0, MIN_VALUE, 1e-300, 1e-20, 1e-9, 0.2, 0.5, 0.7, 1 - 1e-9, 1 - 2 ** -53, 1];
  const column = nd.array(sizes).reshape([-1, 1]);
  const holds = (condition: nd.NDArray) =>
    expect(nd.argwhere(condition.logicalNot()).toArray()).toEqual([]);
  const rises = (y: nd.NDArray) => {
    const [before, after] = [y.get('...', ':-1'), y.get('...', '1:')];
    holds(after.greaterEqual(before).logicalOr(after.isclose(before, { rtol: 1e-12, atol: 0 })));
  };

  test('betainc rises from 0 to 1', () => {
    rises(special.betainc(column.reshape([-1, 1, 1]), column, chances));
  });

  test('betainc and its mirror image add up to 1', () => {
    const [a, x] = [column.reshape([-1, 1, 1]), nd.array([2 ** -53, 2 ** -30, 0.25, 0.5])];
    const total = special
      .betainc(a, column, x)
      .add(special.betainc(column, a, x.reverseSubtract(1)));
    holds(total.subtract(1).abs().less(1e-14));
  });

  test('stdtr and stdtrit rise, and undo each other', () => {
    rises(
      special.stdtr(column, [-Infinity, ...sizes.map((x) => -x).reverse(), ...sizes, Infinity]),
    );
    const t = special.stdtrit(column, chances);
    rises(t);
    const back = special.stdtr(column, t);
    holds(back.isclose(chances, { rtol: 1e-11, atol: 1e-320 }).logicalOr(t.isinf()));
  });

  test('beta, betaln, zeta and polygamma are numbers, and monotonic', () => {
    const falling = sizes.toReversed();
    rises(special.beta(column, falling));
    rises(special.betaln(column, falling));
    rises(special.zeta(column.add(1), falling));
    rises(special.polygamma(column.ceil(), falling).abs());
  });

  test('beta and betaln of a negative number overflow only where they must', () => {
    // Beside 0, gamma(a) is 1 / a.
    const logs = special.betaln([-MIN_VALUE, -1e-310, -1e-310], [7.5, 1e200, -10000.25]);
    nd.testing.assertAllclose(logs, nd.log([MIN_VALUE, 1e-310, 1e-310]).negative(), {
      rtol: 1e-15,
    });
    expectValues(special.beta(-3.5, 1.7e308), 'float64', Infinity);
  });

  test('sinc of a subnormal complex number is 1', () => {
    nd.testing.assertAllclose(
      nd.sinc([
        { re: 1e-320, im: 0 },
        { re: 0, im: 1e-320 },
      ]),
      [1, 1],
      { rtol: 1e-15 },
    );
  });

  test('a far negative q takes no longer than a near one', () => {
    nd.testing.assertAllclose(special.zeta(2, -(2 ** 50) - 0.5), Math.PI ** 2, { rtol: 1e-14 });
  });
});

test('an infinite argument gives the limit', () => {
  expectValues(special.beta([2, -0.5, Infinity], Infinity), 'float64', [0, -Infinity, 0]);
  expectValues(special.zeta(Infinity, [0.5, 1, 2]), 'float64', [Infinity, 1, 0]);
});
