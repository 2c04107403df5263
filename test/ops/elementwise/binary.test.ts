import fc from 'fast-check';
import * as nd from 'stridewise';
import {
  broadcastPositions,
  call,
  Dense,
  DTYPES,
  expectArray,
  expectCode,
  expectValues,
  place,
  placeOut,
  randomDense,
  randomInts,
  replayFamily,
  toDense,
  toNd,
} from '../../support';
import { anyLayout, anyShape, anyWritableLayout, forAll } from '../../support/arbitraries';

replayFamily('binary');

test('any shapes that broadcast do so in any layouts', () => {
  const cut = fc.record({ drop: fc.nat(3), ones: fc.nat(31), layout: anyLayout });
  const inputs = { shape: anyShape(), cuts: fc.tuple(cut, cut), outLayout: anyWritableLayout };
  forAll(inputs, ({ shape, cuts, outLayout }) => {
    const [a, b] = cuts.map(({ drop, ones }, k) => {
      const own = shape.map((n, axis) => (ones & (1 << axis) ? 1 : n)).slice(drop);
      return randomDense(k === 0 ? 'int16' : 'float64', own, k);
    });
    const rank = Math.max(a.shape.length, b.shape.length);
    const full = Array.from({ length: rank }, (_, axis) => {
      const [m, n] = [a, b].map((x) => x.shape.at(axis - rank) ?? 1);
      return m === 1 ? n : m;
    });
    const expected = new Dense('float64', full);
    const [i, j] = [a, b].map((x) => broadcastPositions(x.shape, full));
    const [left, right, result] = [a.lanes, b.lanes, expected.lanes];
    for (let k = 0; k < i.length; k++) result[k] = Number(left[i[k]]) - Number(right[j[k]]);

    const [x, y] = [a, b].map((values, k) => place(values, cuts[k].layout).array);
    expectArray(nd.subtract(x, y), expected);
    const out = placeOut(expected, outLayout);
    expectArray(call('subtract', x, y, { out: out.array }), expected);
    out.expectMarginsUnchanged();
  });
});

test('operands of rank 32 broadcast', () => {
  const ones = new Array(30).fill(1);
  const sum = nd.add(nd.reshape([10, 20], [2, ...ones, 1]), nd.reshape([1, 2], [1, ...ones, 2]));
  expect(sum.shape).toEqual([2, ...ones, 2]);
  expect([...sum.toTypedArray()]).toEqual([11, 12, 21, 22]);
});

test('typed arrays and nested arrays are operands', () => {
  expectValues(nd.add(new Uint8Array([1, 255]), new Int8Array([-1, 1])), 'int16', [0, 256]);
  expectValues(nd.multiply(Buffer.from([1, 2]), [[0.5]]), 'float64', [[0.5, 1]]);
});

test('an integer to a negative power throws', () => {
  const x = nd.array([1, 2], { dtype: 'int32' });
  expectCode(() => nd.power(x, -1), 'ERR_ND_VALUE');
  expectCode(() => nd.power(x, nd.array([2, -1], { dtype: 'int8' })), 'ERR_ND_VALUE');
  expectValues(nd.power(x.astype('float32'), -1), 'float32', [1, 0.5]);
});

test('a negative power at the end of a long array leaves out unchanged', () => {
  const exponents = nd.full([50_000], 2, { dtype: 'int32' });
  exponents.set(-1, -1);
  const out = placeOut(new Dense('int32', [50_000]), 'C');
  expectCode(() => call('power', 3, exponents, { out: out.array }), 'ERR_ND_VALUE');
  out.expectUnchanged();
});

test.each(['complex64', 'complex128'] as const)(
  'one %s exponent acts as an array of it',
  (dtype) => {
    const z = toNd(randomDense(dtype, [37], 3)).divide(100);
    z.set(4, 0);
    for (const exponent of [3, 4, 7, 99, 100, 2.5, -3]) {
      const exponents = nd.full(z.shape, exponent, { dtype });
      expectArray(nd.power(z, exponent), toDense(nd.power(z, exponents)));
    }
  },
);

test.each(['int8', 'uint8', 'int16', 'uint16'] as const)('%s shifts by any counts', (dtype) => {
  const x = toNd(randomDense(dtype, [300, 1]));
  const counts = nd.concatenate([nd.arange(-3, 36), [64, 127, 128, 256, 257]]).astype(dtype);
  const [wide, wideCounts] = [x.astype('int64'), counts.astype('int64')];
  for (const op of ['leftShift', 'rightShift']) {
    expectArray(call(op, x, counts), toDense(call(op, wide, wideCounts).astype(dtype)));
  }
});

test.each(DTYPES.filter((dtype) => /int|float/.test(dtype)))('%s compares in order', (dtype) => {
  const rules = {
    equal: (a: number, b: number) => a === b,
    notEqual: (a: number, b: number) => a !== b,
    less: (a: number, b: number) => a < b,
    lessEqual: (a: number, b: number) => a <= b,
  };
  const values = nd.array([-2, 0, 1, 3, Infinity, Number.NaN]).astype(dtype);
  for (const length of [15, 31, 32, 64, 203]) {
    const [x, y] = [1, 2].map((seed) => values.take(randomInts(length, 6, seed)));
    const [a, b] = [x, y].map((each) => each.toArray().map(Number));
    for (const [op, rule] of Object.entries(rules)) {
      expect(call(op, x, y).toArray()).toEqual(a.map((n, i) => rule(n, b[i])));
      expect(call(op, x, 1).toArray()).toEqual(a.map((n) => rule(n, 1)));
      expect(call(op, 1, y).toArray()).toEqual(b.map((n) => rule(1, n)));
    }
  }
});

test.each(['complex64', 'complex128'] as const)('%s is equal where both parts are', (dtype) => {
  const values = nd.array([1, { re: 1, im: 2 }, { re: 0, im: 2 }, { re: 1, im: Number.NaN }], {
    dtype,
  });
  for (const length of [15, 32, 203]) {
    const [i, j] = [1, 2].map((seed) => [...randomInts(length, 4, seed)]);
    const [x, y] = [values.take(i), values.take(j)];
    const same = i.map((at, k) => at === j[k] && at !== 3);
    expect(nd.equal(x, y).toArray()).toEqual(same);
    expect(nd.notEqual(x, y).toArray()).toEqual(same.map((each) => !each));
    expect(nd.equal({ re: 1, im: 2 }, x).toArray()).toEqual(i.map((at) => at === 1));
  }
});

test('a shape error names the op and both shapes', () => {
  const message = expectCode(() => nd.add(nd.zeros([2, 3]), nd.zeros([4])), 'ERR_ND_SHAPE');
  expect(message).toBe('add: shapes [2, 3] and [4] do not broadcast');
});

describe('faults that other libraries shipped', () => {
  test('uint8 times a fraction is float64', () => {
    expectValues(nd.multiply(nd.array([1, 3], { dtype: 'uint8' }), 0.5), 'float64', [0.5, 1.5]);
  });

  test('integer division overflows and meets zero without a signal', () => {
    const a = nd.array([-(2 ** 31), -7, 5], { dtype: 'int32' });
    const b = nd.array([-1, 2, 0], { dtype: 'int32' });
    expectValues(nd.floorDivide(a, b), 'int32', [-(2 ** 31), -4, 0]);
  });

  test('a bigint keeps every digit', () => {
    const sum = nd.add(nd.zeros([1], { dtype: 'uint64' }), 2n ** 63n + 1n);
    expectValues(sum, 'uint64', [9223372036854775809n]);
  });
});

const BOOL_RULES: Record<string, (a: boolean, b: boolean) => boolean | number> = {
  add: (a, b) => a || b,
  maximum: (a, b) => a || b,
  multiply: (a, b) => a && b,
  minimum: (a, b) => a && b,
  divide: (a, b) => Number(a) / Number(b),
  equal: (a, b) => a === b,
  notEqual: (a, b) => a !== b,
  less: (a, b) => !a && b,
  lessEqual: (a, b) => !a || b,
  greaterEqual: (a, b) => a || !b,
  logicalAnd: (a, b) => a && b,
  logicalXor: (a, b) => a !== b,
  bitwiseAnd: (a, b) => a && b,
  bitwiseXor: (a, b) => a !== b,
};

test.each(Object.entries(BOOL_RULES))('%s takes any byte but zero as true', (op, rule) => {
  const bytes = [0, 1, 2, 128, 255];
  const a = Uint8Array.from({ length: 201 }, (_, i) => bytes[i % 5]);
  const b = a.map((_, i) => bytes[Math.floor(i / 5) % 5]);
  const expected = Array.from(a, (x, i) => Number(rule(x !== 0, b[i] !== 0)));
  const dtypes: nd.DType[] = op.startsWith('logical') ? ['bool', 'int8', 'uint8'] : ['bool'];
  for (const dtype of dtypes) {
    const [x, y] = [a, b].map((values) => nd.frombuffer(values, { dtype }));
    expect([...call(op, x, y).toTypedArray()]).toEqual(expected);
  }
});

test('isclose does not round an array of tolerances to the dtype of its operands', () => {
  const [a, b] = [0, 60_000].map((value) => nd.array([value], { dtype: 'float16' }));
  expect(nd.isclose(a, b, { rtol: 0, atol: [59_999, 60_000] }).toArray()).toEqual([false, true]);
  const one = nd.ones(1, { dtype: 'float32' });
  expect(nd.isclose(0, one, { rtol: [1 - 1e-9, 1], atol: 0 }).toArray()).toEqual([false, true]);
});
