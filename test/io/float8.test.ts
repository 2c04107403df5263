import { writeFileSync } from 'node:fs';
import * as nd from 'stridewise';
import { type Dense, elements, expectCode, loadFixture, useFolder } from '../support';
import { expectSame } from './support';

const { tables } = loadFixture<{ values: [string, Dense][] }>('float8');
const path = useFolder();

/** A safetensors file whose array `x` runs through the 256 codes, over and over. */
function fileOfCodes(dtype: string, shape: number[], length = shape[0] * shape[1]): Buffer {
  const json = Buffer.from(JSON.stringify({ x: { dtype, shape, data_offsets: [0, length] } }));
  const codes = Buffer.alloc(length, Buffer.from(Array.from({ length: 256 }, (_, code) => code)));
  const bytes = Buffer.concat([Buffer.alloc(8), json, codes]);
  bytes.writeUInt32LE(json.length);
  return bytes;
}

test.each(tables.values)('every code of %s has the value from ml_dtypes', async (name, values) => {
  const file = path('x.safetensors');
  writeFileSync(file, fileOfCodes(name, [16, 16]));
  const { arrays } = await nd.inspectFile(file);
  expect(arrays.x).toEqual({ shape: [16, 16], dtype: 'float32', storedAs: name });
  for (const dtype of [undefined, 'bfloat16', 'float64'] as const) {
    const { x } = await nd.load(file, { names: ['x'], dtype });
    expect([x.dtype, x.ravel().toArray()]).toEqual([dtype ?? 'float32', elements(values)]);
  }
  await using opened = await nd.open(file);
  expect((await opened.read(7, 9)).ravel().toArray()).toEqual(elements(values).slice(112, 144));
});

test('an array of several pieces is widened', () => {
  const row = nd.decode(fileOfCodes('F8_E4M3', [1, 256]), 'safetensors').x;
  const { x } = nd.decode(fileOfCodes('F8_E4M3', [9000, 256]), 'safetensors');
  expectSame(x, nd.tile(row, [9000, 1]));
});

test('the length of the data is checked at one byte an element', () => {
  const decode = () => nd.decode(fileOfCodes('F8_E5M2', [2, 2], 16), 'safetensors');
  expect(expectCode(decode, 'ERR_ND_FORMAT')).toMatch(/F8_E5M2 of shape .* takes 4 bytes/);
});
