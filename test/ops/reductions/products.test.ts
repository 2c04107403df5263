// Float products, which keep their exponent apart, either side of each vector, band and strip.

import * as nd from 'stridewise';
import { cycle, randomInts } from '../../support';

const SHAPES = [
  ...[1, 3, 4, 7, 8, 9, 13, 31, 32, 33, 49, 57, 97].map((n) => [n, cycle([1, 4, 7, 66, 9], n)]),
  [7, 515],
  [70, 31],
  [70, 32],
  [130, 1029],
  [3, 4097],
];
const QUARTER_TURNS = nd.array([1, { re: 0, im: 1 }, -1, { re: 0, im: -1 }]);

/** Powers of two, whose partial products leave that of float64. */
function powersFor(shape: number[], axis: number, largest: number): nd.NDArray {
  const draws = randomInts(shape[0] * shape[1], largest, shape[0]);
  const powers = nd.asarray(draws, { shape }).astype('float64').sort(axis);
  return powers.subtract(nd.flip(powers, { axis })).add(nd.eye(shape[0], shape[1]));
}

describe.each([
  ['float32', 126],
  ['float64', 1022],
  ['complex64', 126],
  ['complex128', 1022],
] as const)('a %s product', (dtype, largest) => {
  const step = dtype.startsWith('complex') ? 1 : 2;

  // The larger the factors, the more often the kernel takes out the exponent.
  test.each([...new Set([20, 126, largest])])('of powers up to 2^%d is exact', (limit) => {
    for (const shape of SHAPES) {
      for (const axis of [0, 1]) {
        nd.scope(() => {
          const powers = powersFor(shape, axis, limit);
          const turns = nd.asarray(randomInts(powers.size, 4, 1), { shape }).multiply(step);
          const toFactor = (turn: nd.NDArray, power: nd.NDArray) =>
            QUARTER_TURNS.take(turn, { mode: 'wrap' }).multiply(nd.exp2(power)).astype(dtype);
          const x = toFactor(turns, powers);
          const wanted = toFactor(turns.sum(axis), powers.sum(axis));
          const same = [x.prod(axis), x.nanprod(axis)].map((got) => nd.arrayEqual(got, wanted));
          expect({ shape, axis, same }).toEqual({ shape, axis, same: [true, true] });
        });
      }
    }
  });

  test('takes subnormal factors, and skips or keeps a NaN', () => {
    const tiny = largest === 126 ? 2 ** -140 : 2 ** -1070;
    const x = nd.ones([99, 9], { dtype });
    x.set(':19', tiny);
    x.set('40:78', tiny ** -0.5);
    expect(nd.all(x.prod(0).equal(1)).item()).toBe(true);
    expect(x.prod().equal(1).item()).toBe(true);
    x.set(90, 2, Number.NaN);
    expect(nd.flatnonzero(nd.isnan(x.prod(0))).toArray()).toEqual([2n]);
    expect(x.nanprod().equal(1).item()).toBe(true);
  });
});

test.each(['float32', 'float64'] as const)('zero and infinity keep their signs in %s', (dtype) => {
  for (const [first, last, wanted] of [
    [-0, 3, -0],
    [-Infinity, -3, Infinity],
    [0, Infinity, Number.NaN],
  ]) {
    const x = nd.full([200, 8], 2 ** -100, { dtype });
    x.set(0, 1, first).set(-1, 1, last);
    expect([x.prod(0).item(1), x.prod().item()]).toEqual([wanted, wanted]);
  }
});

describe('a complex product keeps a part that is far below the other', () => {
  test.each([1, 2, 9, 40, 130, 17_000])('among %d factors', (length) => {
    for (const [re, im] of [
      [2 ** 900, 2 ** -900],
      [3 * 2 ** -1070, -(2 ** 1023)],
    ]) {
      const x = nd.ones([length, 3], { dtype: 'complex128' });
      x.set(length >> 1, 1, { re, im });
      for (const product of [nd.prod, nd.nanprod]) {
        const results = [product(x), product(x, 0).get(1), product(x.T.copy(), 1).get(1)];
        expect(results.map((z) => z.item())).toEqual(results.map(() => ({ re, im })));
      }
    }
  });

  test('when the larger overflows, on the way or at the end', () => {
    const step = nd.full([40], { re: 1, im: 2 ** -1000 });
    const swing = [nd.full([9], 2 ** 1000), step, nd.full([9], 2 ** -1000)];
    expect(nd.concatenate(swing).prod().item()).toEqual({ re: 1, im: 40 * 2 ** -1000 });
    const huge = nd.prod([{ re: 2 ** 1000, im: 2 ** -1000 }, 2 ** 1000]);
    expect(huge.item()).toEqual({ re: Infinity, im: 1 });
  });

  test('when it comes from initial', () => {
    const initial = { re: 2 ** 900, im: 2 ** -900 };
    for (const dtype of ['float64', 'complex128'] as const) {
      const product = nd.full([5], 2, { dtype }).prod({ initial, dtype: 'complex128' });
      expect(product.item()).toEqual({ re: 2 ** 905, im: 2 ** -895 });
    }
  });
});

test('initial is a factor like the others at any size, and in a program', () => {
  for (const length of [2, 2 ** 20 + 1]) {
    const x = nd.ones([2, length]);
    x.set(':', 0, 2 ** 1000).set(':', -1, 2 ** 900);
    const scaled = (y: nd.NDArray, initial: nd.NDArray) => y.abs().prod({ axis: 1, initial });
    for (const run of [scaled, nd.compile(scaled)]) {
      expect(run(x, nd.array(2 ** -1000)).toArray()).toEqual([2 ** 900, 2 ** 900]);
      expect(run(x, nd.array(0)).toArray()).toEqual([0, 0]);
    }
  }
  expect(nd.zeros([0, 2]).prod({ axis: 0, initial: 7 }).toArray()).toEqual([7, 7]);
});

test('integer products wrap along columns as along rows', () => {
  for (const rows of [7, 8, 9, 130]) {
    const draws = randomInts(rows * 11, 1000, rows);
    const x = nd.asarray(draws, { shape: [rows, 11] }).bitwiseOr(1);
    const wanted = (x.T.toArray() as number[][]).map((column) =>
      column.reduce((product, value) => BigInt.asIntN(64, product * BigInt(value)), 1n),
    );
    expect(x.prod(0).toArray()).toEqual(wanted);
  }
});
