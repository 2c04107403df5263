// Float products, which keep their exponent apart, either side of each vector, group and strip.

import * as nd from 'stridewise';
import { cycle, randomInts } from '../../support';

const SHAPES = [
  ...[1, 3, 5, 6, 7, 13, 31, 32, 33, 49, 57, 97].map((n) => [n, cycle([1, 4, 7, 66, 9], n)]),
  [7, 515],
  [70, 31],
  [70, 32],
  [130, 1029],
  [3, 4097],
];
const QUARTER_TURNS = nd.array([1, { re: 0, im: 1 }, -1, { re: 0, im: -1 }]);

/** Powers of two, in a dtype's whole range, whose partial products leave that of float64. */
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

  test('of powers of two is exact along either axis', () => {
    for (const shape of SHAPES) {
      for (const axis of [0, 1]) {
        nd.scope(() => {
          const powers = powersFor(shape, axis, largest);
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
