import * as nd from 'stridewise';
import { call, Dense, expectArray, replayFamily, toDense } from '../../support';

const { cases } = replayFamily('math_accuracy');

const FLOATS = ['float32', 'float64'] as const;

/** JavaScript's own float64 functions are the higher precision for float32. */
const IN_JAVASCRIPT = [
  ...['exp', 'expm1', 'log', 'log2', 'log10', 'log1p', 'cbrt', 'sin', 'cos', 'tan'],
  ...['asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh'],
] as const;

/** Evenly spaced bit patterns: every exponent, both signs, subnormals and NaNs. */
const SWEEP = new Float32Array(Uint32Array.from({ length: 65521 }, (_, i) => i * 65551).buffer);

test.each(IN_JAVASCRIPT)('float32 %s is within 4 ULP over every exponent', (op) => {
  const expected = toDense(nd.asarray(SWEEP.map(Math[op])));
  expectArray(call(op, SWEEP), expected, { ulp: 4, explain: (at) => `${SWEEP[at]}` });
});

describe('a result does not depend on its neighbours', () => {
  const ordinary = Array.from({ length: 64 }, (_, i) => 0.013 * (i + 1) ** 1.5);
  const awkward = [Number.NaN, Infinity, -3.5, 0, 1e-42, 1e-310, 1e30];
  // The last case of each op and options shows how to call it.
  const calls = new Map(
    cases.map((c) => {
      const shown = c.args.map((arg) => (arg instanceof Dense ? 'x' : JSON.stringify(arg)));
      return [`${c.op}(${shown.join(', ')})`, c];
    }),
  );

  test.each([...calls])('%s', (_, { op, args }) => {
    const apply = (x: nd.NDArray) =>
      call(op, ...args.map((arg) => (arg instanceof Dense ? x : arg)));
    for (const dtype of FLOATS) {
      const alone = toDense(apply(nd.array(ordinary, { dtype })));
      for (const neighbour of awkward) {
        const pairs = ordinary.map((value) => [value, neighbour]);
        expectArray(apply(nd.array(pairs, { dtype })).get(':', 0), alone);
      }
    }
  });
});

describe.each(FLOATS)('results that %s can hold are exact', (dtype) => {
  const range = (count: number) => Array.from({ length: count }, (_, i) => i);
  const expectExactly = (actual: nd.NDArray, values: number[]) =>
    expect(actual.toArray()).toEqual(values);
  const of = (values: number[]) => nd.array(values, { dtype });

  test('whole powers', () => {
    const largest = 2n ** (dtype === 'float32' ? 24n : 53n);
    const cases = range(400)
      .flatMap((i) => range(54).map((n) => [BigInt(i - 100), BigInt(n)]))
      .map(([base, n]) => [base, n, base ** n])
      .filter(([, , result]) => -largest <= result && result <= largest);
    const [bases, exponents, results] = range(3).map((k) => cases.map((row) => Number(row[k])));
    expectExactly(nd.power(of(bases), of(exponents)), results);
  });

  test('powers of two and of ten, and their logarithms', () => {
    const [lowest, count] = dtype === 'float32' ? [-149, 277] : [-1074, 2098];
    const exponents = range(count).map((i) => lowest + i);
    const powers = [dtype === 'float32' ? 2 ** lowest : Number.MIN_VALUE];
    while (powers.length < count) powers.push(2 * powers[powers.length - 1]);
    expectExactly(nd.exp2(of(exponents)), powers);
    expectExactly(nd.power(2, of(exponents)), powers);
    expectExactly(nd.log2(of(powers)), exponents);

    const digits = range(dtype === 'float32' ? 11 : 23);
    const tens = digits.map((n) => Number(`1e${n}`));
    expectExactly(nd.power(10, of(digits)), tens);
    expectExactly(nd.log10(of(tens)), digits);
  });

  test('roots of cubes', () => {
    const roots = range(dtype === 'float32' ? 256 : 20000);
    expectExactly(nd.cbrt(of(roots.map((root) => root * root * root))), roots);
  });
});
