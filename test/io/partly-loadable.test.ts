import { writeFileSync } from 'node:fs';
import * as nd from 'stridewise';
import { expectCode, expectRejection, loadFixture, useFolder } from '../support';

const { tables } = loadFixture<{ withOtherFiles: string[]; sparse: string }>('archives');
const path = useFolder();

function writeNpz(hex: string): string {
  writeFileSync(path('x.npz'), Buffer.from(hex, 'hex'));
  return path('x.npz');
}

/** A safetensors file with one byte for each name, of the dtype given. */
function safetensorsWith(dtypes: Record<string, string>): Buffer {
  const fields = Object.entries(dtypes).map(([name, dtype], at) => [
    name,
    { dtype, shape: [1], data_offsets: [at, at + 1] },
  ]);
  const json = Buffer.from(JSON.stringify(Object.fromEntries(fields)));
  const bytes = Buffer.concat([Buffer.alloc(8), json, Buffer.alloc(fields.length)]);
  bytes.writeUInt32LE(json.length);
  return bytes;
}

const refusalOf = (dtypes: Record<string, string>): string =>
  expectCode(() => nd.decode(safetensorsWith(dtypes), 'safetensors'), 'ERR_ND_FORMAT');

test.each(tables.withOtherFiles.map((hex, index) => [index, hex] as const))(
  'a .npz that holds other files lists them, and loads its arrays by name (%i)',
  async (_, hex) => {
    const file = writeNpz(hex);
    expect((await nd.inspectFile(file)).arrays).toEqual({
      weight: { shape: [3], dtype: 'float64', storedAs: '<f8' },
      bias: { shape: [2], dtype: 'int32', storedAs: '<i4' },
      'meta.json': { shape: [12], dtype: undefined, storedAs: 'bytes' },
      v: { shape: [1], dtype: undefined, storedAs: 'bytes' },
      'empty.txt': { shape: [0], dtype: undefined, storedAs: 'bytes' },
    });
    const advice = /'meta.json' is not in .npy format.* with names: \['weight', 'bias'\]$/;
    await expectRejection(nd.load(file), 'ERR_ND_FORMAT', advice);
    expect(expectCode(() => nd.loadSync(file, { names: ['meta.json'] }), 'ERR_ND_FORMAT')).toMatch(
      advice,
    );
    const { weight } = await nd.load(file, { names: ['weight', 'bias'] });
    expect(weight.toArray()).toEqual([0, 1, 2]);
  },
);

test("the names advised for SciPy's sparse matrix load it", async () => {
  const file = writeNpz(tables.sparse);
  expect((await nd.inspectFile(file)).arrays.format).toMatchObject({ storedAs: '|S3' });
  const advice = /'format' holds strings.* names: \['indices', 'indptr', 'shape', 'data'\]$/;
  await expectRejection(nd.load(file), 'ERR_ND_FORMAT', advice);
  const loaded = await nd.load(file, { names: ['indices', 'indptr', 'shape', 'data'] });
  expect([loaded.data.toArray(), loaded.indices.toArray()]).toEqual([
    [1.5, 2.5],
    [1, 0],
  ]);
});

test('a refused safetensors file gives whole names, a limited number of them, or none', () => {
  const long = 'layer.'.repeat(20);
  expect(refusalOf({ a: 'F6_E2M3', [long]: 'U8', b: 'F4', c: 'I8' })).toBe(
    `decode: 'a' has the unsupported dtype 'F6_E2M3'; load the others with names: ['${long}', 'c']`,
  );
  const many = Object.fromEntries(Array.from({ length: 99 }, (_, index) => [`w${index}`, 'U8']));
  expect(refusalOf({ a: 'F6_E2M3', ...many })).toMatch(/'w31'\], and more that inspectFile lists$/);
  expect(refusalOf({ a: 'F6_E2M3' })).toMatch(/no array that can be loaded$/);
});
