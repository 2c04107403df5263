import { writeFileSync } from 'node:fs';
import * as nd from 'stridewise';
import {
  type Dense,
  DTYPES,
  expectArray,
  expectCode,
  expectRejection,
  LAYOUTS,
  loadFixture,
  place,
  randomDense,
  randomInts,
  useFolder,
} from '../support';

const { tables } = loadFixture<{
  single: [string, Dense][];
  arrays: [string, Dense][];
  records: ['npz' | 'safetensors', string][];
  refused: [string, string][];
  mixed: string;
}>('files');
const path = useFolder();
const fromHex = (hex: string): Buffer => Buffer.from(hex, 'hex');
const refusal = (bytes: Uint8Array, format: nd.FileFormat): string =>
  expectCode(() => nd.decode(bytes, format), 'ERR_ND_FORMAT');

function npyWith(header: string, dataLength = 0): Buffer {
  const bytes = Buffer.from(`\x93NUMPY\x01\0\0\0${header}${'\0'.repeat(dataLength)}`, 'latin1');
  bytes.writeUInt16LE(header.length, 8);
  return bytes;
}

function safetensorsWith(header: unknown, dataLength: number): Buffer {
  const json = Buffer.from(JSON.stringify(header));
  const bytes = Buffer.concat([Buffer.alloc(8), json, Buffer.alloc(dataLength)]);
  bytes.writeUInt32LE(json.length);
  return bytes;
}

test("reads NumPy's .npy in every dtype, version, order and byte order", () => {
  for (const [hex, expected] of tables.single)
    expectArray(nd.decode(fromHex(hex), 'npy'), expected);
  const python2 = npyWith("{'descr': '<i2', 'fortran_order': False, 'shape': (1L, 2L), }", 4);
  expect(nd.decode(python2, 'npy').toArray()).toEqual([[0, 0]]);
});

test.each(tables.records)(
  'reads and rewrites a .%s from Python, names and all (%#)',
  async (format, hex) => {
    const file = path(`x.${format.toUpperCase()}`);
    writeFileSync(file, fromHex(hex));
    const loaded = await nd.load(file, { format });
    for (const record of [
      loaded,
      nd.loadSync(file),
      nd.decode(nd.encode(loaded, format), format),
    ]) {
      const found = new Map(Object.entries(record));
      expect(found.size).toBe(tables.arrays.length);
      for (const [name, expected] of tables.arrays) expectArray(found.get(name), expected);
    }
    expect(loaded.int8.isPrivate).toBe(true);
    const { arrays, metadata } = await nd.inspectFile(file);
    expect(arrays['a/b']).toMatchObject({ shape: [2, 1], dtype: 'float32' });
    expect(metadata).toEqual(format === 'npz' ? {} : { note: '"\\u00e9"' });
    expect(Object.keys(await nd.load(file, { names: ['a/b'] }))).toEqual(['a/b']);
    await expectRejection(
      nd.load(file, { names: ['toString'] }),
      'ERR_ND_VALUE',
      /^load: no array/,
    );
  },
);

test('every dtype and layout survives every format', () => {
  for (const dtype of DTYPES) {
    const expected = randomDense(dtype, [3, 4, 5]);
    for (const layout of LAYOUTS.filter((each) => each !== 'broadcast')) {
      const { array: x } = place(expected, layout);
      expectArray(nd.decode(nd.encode(x, 'npy'), 'npy'), expected);
      expectArray(nd.decode(nd.encode({ x }, 'npz', { compress: true }), 'npz').x, expected);
      if (dtype !== 'complex128')
        expectArray(nd.decode(nd.encode({ x }, 'safetensors'), 'safetensors').x, expected);
    }
  }
});

test('a true is written as 1, whatever its byte', () => {
  const x = nd.frombuffer(Uint8Array.of(0, 7), { dtype: 'bool' });
  expect([...nd.encode(x, 'npy').subarray(-2)]).toEqual([0, 1]);
});

test('names the dtypes that it refuses, and still loads their neighbours', async () => {
  for (const [cause, hex] of tables.refused) expect(refusal(fromHex(hex), 'npy')).toContain(cause);
  writeFileSync(path('x.npz'), fromHex(tables.mixed));
  await expectRejection(nd.load(path('x.npz')), 'ERR_ND_FORMAT', /pickled/);
  expect((await nd.load(path('x.npz'), { names: ['good'] })).good.toArray()).toEqual([0, 1]);
  expect((await nd.inspectFile(path('x.npz'))).arrays.strings).toEqual({
    shape: [1],
    dtype: undefined,
    storedAs: '<U1',
  });
});

test.each([
  ['(1000000, 1000000)', 8, /truncated/],
  ['(1,)', 16, /surplus/],
  ['(-1,)', 8, /malformed/],
  ['(0, 99999999999, 99999999999)', 0, /2\^53/],
  [`(${'1,'.repeat(33)})`, 8, /rank 33/],
  ['('.repeat(9000), 8, /malformed/],
  ["(1,), 'shape': (1,)", 8, /malformed/],
])('refuses a .npy with a false shape (%#)', (shape, length, cause) => {
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': ${shape}}`;
  expect(refusal(npyWith(header, length), 'npy')).toMatch(cause);
});

test('refuses inconsistent safetensors', () => {
  const at = (begin: number, end: number, shape = [4]): object => ({
    dtype: 'U8',
    shape,
    data_offsets: [begin, end],
  });
  const cases: [unknown, number, RegExp][] = [
    [{ a: at(0, 4), b: at(2, 6) }, 6, /overlaps/],
    [{ a: at(1, 5) }, 5, /gap/],
    [{ a: at(0, 2 ** 40, [2 ** 40]) }, 4, /truncated/],
    [{ a: at(0, 5) }, 5, /surplus/],
    [{ a: { ...at(0, 4), dtype: 'F6_E2M3' } }, 4, /F6_E2M3/],
    [{ __metadata__: { a: 1 } }, 0, /strings/],
    [[], 0, /object/],
  ];
  for (const [header, length, cause] of cases)
    expect(refusal(safetensorsWith(header, length), 'safetensors')).toMatch(cause);
});

test('refuses a zip that is corrupt or claims too much', async () => {
  const stored = Buffer.from(nd.encode({ a: nd.ones(50) }, 'npz'));
  stored[300] ^= 1;
  expect(refusal(stored, 'npz')).toMatch(/checksum/);

  const deflated = (): Buffer =>
    Buffer.from(nd.encode({ a: nd.ones(50), b: nd.ones(50) }, 'npz', { compress: true }));
  const sizesOfB = deflated().lastIndexOf('b.npy') + 9;
  const [bomb, twins, broken] = [deflated(), deflated(), deflated()];
  bomb.writeBigUInt64LE(2n ** 40n, sizesOfB);
  expect(refusal(bomb, 'npz')).toMatch(/more than/);
  twins.writeBigUInt64LE(0n, sizesOfB + 16);
  expect(refusal(twins, 'npz')).toMatch(/overlaps/);
  broken[broken.indexOf('a.npy') + 25] = 0xff;
  expect(refusal(broken, 'npz')).toMatch(/corrupt/);
  writeFileSync(path('x.npz'), broken);
  await expectRejection(nd.load(path('x.npz')), 'ERR_ND_FORMAT', /corrupt/);
});

test('refuses what a format cannot hold', () => {
  expectCode(() => nd.encode({ x: [{ re: 1, im: 0 }] }, 'safetensors'), 'ERR_ND_DTYPE');
  expectCode(() => nd.encode({ __metadata__: 1 }, 'safetensors'), 'ERR_ND_VALUE');
  expectCode(() => nd.encode({ 'a\0b': 1 }, 'npz'), 'ERR_ND_VALUE');
  expectCode(() => nd.encode({ '\ud800': 1 }, 'npz'), 'ERR_ND_VALUE');
  expectCode(() => nd.encode({ x: 1 }, 'npz', { metadata: {} }), 'ERR_ND_ARGUMENT');
  expectCode(() => nd.encode(nd.ones(1), 'npz'), 'ERR_ND_ARGUMENT');
  expectCode(() => nd.encode({ x: 1 }, 'npy'), 'ERR_ND_ARGUMENT');
});

describe('fuzzing', () => {
  const x = nd.arange(6).reshape([2, 3]);
  const samples: [nd.FileFormat, Uint8Array][] = [
    ['npy', nd.encode(x, 'npy')],
    ['npz', nd.encode({ x, y: x }, 'npz')],
    ['npz', nd.encode({ x }, 'npz', { compress: true })],
    ['safetensors', nd.encode({ x, y: [true] }, 'safetensors', { metadata: { a: 'b' } })],
  ];
  const SYNTAX = Buffer.from('(){}[],:\'"\\ 019-.eL<>\0\xff', 'latin1');

  test.each(samples)('every truncation of a .%s is refused (%#)', (format, bytes) => {
    for (let length = 0; length < bytes.length; length++)
      refusal(bytes.subarray(0, length), format);
  });

  test.each(samples)(
    'a mutated .%s is refused, or gives no more than it holds (%#)',
    (format, bytes) => {
      const codes = new Set<unknown>();
      let largest = 0;
      for (let seed = 0; seed < 1500; seed++) {
        const mutant = Uint8Array.from(bytes);
        for (const draw of randomInts(1 + (seed % 3), bytes.length * 256, seed)) {
          mutant[draw >> 8] = seed % 2 ? draw : SYNTAX[draw % SYNTAX.length];
        }
        try {
          const result = nd.decode(mutant, format);
          for (const array of nd.isNDArray(result) ? [result] : Object.values(result))
            largest = Math.max(largest, array.size);
        } catch (error) {
          codes.add((error as { code?: string }).code ?? error);
        }
      }
      expect([...codes]).toEqual(['ERR_ND_FORMAT']);
      expect(largest).toBe(6);
    },
  );
});

test('the buffer around encoded bytes shows nothing stale', () => {
  const x = nd.full([20_000], 255, { dtype: 'uint8' });
  for (let length = 20_000; length > 10_000; length -= 500) {
    const { buffer, byteLength } = nd.encode({ x: x.get(`:${length}`) }, 'npz');
    expect(new Set(new Uint8Array(buffer, byteLength))).toEqual(new Set([0]));
  }
});

test('entries on either side of what is read ahead', async () => {
  const arrays = Object.fromEntries(
    [0, 1, 3900, 3968, 4095, 4096, 4097, 9000, 2].map((length) => [
      `n${length}`,
      nd.arange(length, { dtype: 'int32' }).astype('uint8'),
    ]),
  );
  for (const name of ['x.npz', 'x.safetensors'] as const) {
    await nd.save(path(name), arrays);
    const loaded = await nd.load(path(name));
    for (const [key, x] of Object.entries(arrays))
      expect(loaded[key].toArray()).toEqual(x.toArray());
  }
});
