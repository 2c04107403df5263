import * as nd from 'stridewise';
import { Dense, DTYPES, expectArray, numbers, replayFamily, toDense, toNd } from '../../support';

replayFamily('cast');

describe.each(['float16', 'bfloat16'] as const)('%s', (dtype) => {
  const all = new Dense(
    dtype,
    [65536],
    new Uint8Array(new Uint16Array(65536).map((_, i) => i).buffer),
  );
  const values = Float32Array.from(numbers(all) as Float32Array);

  test('every value goes to float32 and back', () => {
    const wide = toNd(all).astype('float32');
    expectArray(wide, new Dense('float32', [65536], new Uint8Array(values.buffer)));
    expectArray(wide.astype(dtype), all);
  });

  test('every value but the two zeros is true', () => {
    expect(nd.flatnonzero(toNd(all).astype('bool').logicalNot()).toArray()).toEqual([0n, 32768n]);
  });

  test.each(['float32', 'float64'] as const)('every tie in %s rounds to even', (source) => {
    const count = values.indexOf(Number.POSITIVE_INFINITY) - 1;
    const ties = new Float64Array(count).map((_, i) => (values[i] + values[i + 1]) / 2);
    const even = new Uint16Array(count).map((_, i) => i + (i & 1));
    const rounded = nd.asarray(ties).astype(source).astype(dtype);
    expectArray(rounded, new Dense(dtype, [count], new Uint8Array(even.buffer)));
  });
});

test.each(DTYPES.slice(1))('any non-zero bool byte becomes a 1 of %s', (dtype) => {
  const bytes = new Uint8Array(256).map((_, i) => i);
  const bits = bytes.map((byte) => (byte === 0 ? 0 : 1));
  const cast = toNd(new Dense('bool', [256], bytes)).astype(dtype);
  expectArray(cast, toDense(nd.asarray(bits).astype(dtype)));
});

test.each(['float16', 'bfloat16'] as const)('a double beside a tie of %s rounds once', (dtype) => {
  const patterns = new Uint16Array(0x7bff).map((_, i) => i);
  const [below, above] = [patterns, patterns.map((bits) => bits + 1)].map((bits) =>
    nd.frombuffer(bits, { dtype }),
  );
  const ties = nd.add(below.astype('float64'), above).divide(2);
  expectArray(nd.nextafter(ties, 0).astype(dtype), toDense(below));
  expectArray(nd.nextafter(ties, Infinity).astype(dtype), toDense(above));
});

test.each(['int32', 'uint32'] as const)('%s beside a tie of bfloat16 rounds once', (dtype) => {
  const ties = Array.from({ length: 23 }, (_, shift) => [257 << shift, 259 << shift]).flat();
  const near = [...ties.flatMap((n) => [n - 1, n, n + 1]), 2 ** 31 - 1];
  const x = nd.asarray(Int32Array.from([...near, ...near.map((n) => -n)])).astype(dtype);
  expectArray(x.astype('bfloat16'), toDense(x.astype('float64').astype('bfloat16')));
});

const INEXACT = DTYPES.filter((dtype) => /float|complex/.test(dtype));

describe.each(INEXACT)('%s saturates in whole vectors', (source) => {
  const powers = [0, 7, 8, 15, 16, 31, 32, 50, 51, 52, 63, 64].map((n) => 2 ** n);
  const sizes = [...powers.flatMap((n) => [n - 1.5, n - 0.5, n, n + 1.5]), Infinity, Number.NaN];
  const x = nd.array([...sizes, ...sizes.map((n) => -n)], { dtype: source });

  test.each(DTYPES.filter((dtype) => dtype.includes('int')))('as %s', (dtype) => {
    const bits = BigInt(dtype.replace(/\D+/, ''));
    const low = dtype[0] === 'u' ? 0n : -(1n << (bits - 1n));
    const high = low + (1n << bits) - 1n;
    const expected = nd
      .real(x)
      .toArray()
      .map((value) => {
        const n = Number(value) || 0;
        if (n <= low) return low;
        return n >= high ? high : BigInt(Math.trunc(n));
      });
    expect(String(x.astype(dtype).toArray())).toBe(String(expected));
  });
});
