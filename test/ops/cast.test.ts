import * as nd from 'stridewise';
import { Dense, DTYPES, expectArray, numbers, replayFamily, toDense, toNd } from '../support';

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
