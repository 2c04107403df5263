import * as nd from 'stridewise';
import { call, type DType, expectArray, randomDense, toDense, toNd } from '../../support';

const INTEGERS: DType[] = [
  'int8',
  'int16',
  'int32',
  'int64',
  'uint8',
  'uint16',
  'uint32',
  'uint64',
];

const floorRest = (a: bigint, b: bigint) => ((a % b) + b) % b;
const EXACT: Record<string, (a: bigint, b: bigint) => bigint> = {
  truncateDivide: (a, b) => a / b,
  fmod: (a, b) => a % b,
  floorDivide: (a, b) => (a - floorRest(a, b)) / b,
  remainder: floorRest,
};

const toBigInts = (x: nd.NDArray) => (x.toArray() as (number | bigint)[]).map(BigInt);

test.each(INTEGERS)('%s divided by one value is exact, either side of the vector path', (dtype) => {
  const bits = Number(dtype.replace(/\D+/, ''));
  const wrap = (n: bigint) => (dtype[0] === 'u' ? BigInt.asUintN : BigInt.asIntN)(bits, n);
  const top = 1n << BigInt(bits - 1);
  const random = toBigInts(toNd(randomDense(dtype, [120], 1)));
  const edges = [0n, 1n, 2n, 3n, 7n, 8n, 10n, top - 1n, top, top + 1n];
  const divisors = [...edges.flatMap((n) => [n, -n]), ...random.slice(0, 4)].map(wrap);
  for (const b of divisors) {
    const near = [b - 1n, b + 1n, 3n * b - 1n, 3n * b, -3n * b].map(wrap);
    const all = [...near, ...divisors, ...random];
    for (const dividends of [all, all.slice(0, 31)]) {
      const x = nd.array(dividends, { dtype });
      for (const [op, exact] of Object.entries(EXACT)) {
        const expected = dividends.map((a) => (b === 0n ? 0n : wrap(exact(a, b))));
        expect(`${op} ${b}: ${toBigInts(call(op, x, b))}`).toBe(`${op} ${b}: ${expected}`);
      }
    }
  }
});

test.each(INTEGERS)('%s divided by an array is exact, whether floats hold it or not', (dtype) => {
  const bits = Number(dtype.replace(/\D+/, ''));
  const wrap = (n: bigint) => (dtype[0] === 'u' ? BigInt.asUintN : BigInt.asIntN)(bits, n);
  for (const width of bits < 64 ? [bits - 1] : [48, 49, 50, 53, 63]) {
    const top = 1n << BigInt(width);
    const sizes = [0n, 1n, 2n, 3n, 7n, top / 3n, top / 2n + 1n, top - 2n, top - 1n, top];
    // A uint64 that has wrapped is too large for a float, and would end the vector path at once.
    const values = sizes.flatMap((n) => (dtype === 'uint64' && width < 63 ? n : [n, -n])).map(wrap);
    const isLarge = (n: bigint) => n >= top || n <= -top;
    const pairs = values.flatMap((a) => values.map((b) => [a, b])).concat([[9n, 2n]]);
    pairs.sort((p, q) => Number(p.some(isLarge)) - Number(q.some(isLarge)));
    const [x, y] = nd.unstack(nd.array(pairs, { dtype }), { axis: 1 }).map((each) => each.copy());
    for (const [op, exact] of Object.entries(EXACT)) {
      const wanted = (a: bigint, b: bigint) => (b === 0n ? 0n : wrap(exact(a, b)));
      expect(toBigInts(call(op, x, y))).toEqual(pairs.map(([a, b]) => wanted(a, b)));
      expect(toBigInts(call(op, 100, y))).toEqual(pairs.map(([, b]) => wanted(100n, b)));
    }
  }
});

test('each row may have its own divisor, and the result may replace the dividend', () => {
  const x = toNd(randomDense('int32', [5, 203], 2));
  const column = nd.array([[3], [-7], [0], [-1], [1 << 30]], { dtype: 'int32' });
  const expected = toDense(nd.floorDivide(x, nd.tile(column, [1, 203])));
  expectArray(nd.floorDivide(x, column, { out: x }), expected);
});

describe.each(['float32', 'float64'] as const)('%s', (dtype) => {
  const round = dtype === 'float32' ? Math.fround : Number;
  const digits = dtype === 'float32' ? 24 : 53;
  const tiny = dtype === 'float32' ? 1e-44 : 1e-322;
  const sizes = [0, tiny, 0.1, 1 / 3, 1, 7, 1e30, Infinity, Number.NaN];
  const divisors = sizes.flatMap((size) => [size, -size]).map(round);
  // Quotients that round up to a whole number, and those around the largest that a vector takes.
  const multiples = [1, 3, 10, 12345, ...[-2, -1, 0, 1].map((n) => 2 ** (digits + n) - 1)];
  const pairs = divisors.flatMap((b) =>
    [...divisors, ...multiples.flatMap((n) => [n * b, -n * b])].map((a) => [round(a), b]),
  );
  const [a, b] = nd.unstack(nd.array(pairs, { dtype }), { axis: 1 });
  const expectEach = (actual: nd.NDArray, rule: (a: number, b: number) => number) =>
    expect(actual.toArray()).toEqual(pairs.map(([x, y]) => round(rule(x, y))));

  test("fmod is JavaScript's exact remainder", () => {
    expectEach(nd.fmod(a, b), (x, y) => x % y);
  });

  test("remainder takes the divisor's sign", () => {
    expectEach(nd.remainder(a, b), (x, y) => {
      const rest = x % y;
      if (rest === 0) return y < 0 ? -0 : 0;
      return rest < 0 === y < 0 ? rest : rest + y;
    });
  });
});
