import { mkdirSync, renameSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import * as nd from 'stridewise';
import { expectRejection, useFolder } from '../support';
import { testOnLinux } from '../support/platform';
import { collect, countOpenFiles } from './support';

const path = useFolder();
const WEIGHT_MAP = { a: 'one.safetensors', b: 'more/two.safetensors', c: 'one.safetensors' };

function writeIndex(weightMap: unknown = WEIGHT_MAP, name = 'm.safetensors.index.json'): string {
  const index = { metadata: { total_size: 48, format: 'pt' }, weight_map: weightMap };
  writeFileSync(path(`model/${name}`), JSON.stringify(index));
  return path(`model/${name}`);
}

const valuesOf = (loaded: object): unknown =>
  Object.entries(loaded).map(([name, x]) => [name, x.toArray()]);

let openFiles: () => number;

beforeEach(() => {
  mkdirSync(path('model/more'), { recursive: true });
  const write = (name: string, arrays: Record<string, number[]>): void =>
    writeFileSync(path(name), nd.encode(arrays, 'safetensors'));
  write('model/one.safetensors', { a: [1, 2], c: [6], unlisted: [0] });
  write('model/more/two.safetensors', { b: [3, 4, 5], a: [0, 0] });
  write('outside.safetensors', { a: [9] });
  openFiles = countOpenFiles();
});

afterEach(() => {
  const left = openFiles();
  jest.restoreAllMocks();
  expect(left).toBe(0);
});

test.each(['m.safetensors.index.json', 'm.safetensors.index.fp16.json'])(
  '%s gives the arrays that it lists, each from the shard that it names',
  async (name) => {
    const index = writeIndex(WEIGHT_MAP, name);
    for (const loaded of [await nd.load(index), nd.loadSync(index, { format: 'safetensors' })]) {
      expect(valuesOf(loaded)).toEqual(Object.entries({ a: [1, 2], b: [3, 4, 5], c: [6] }));
    }
    await expectRejection(nd.save(index, { a: [1] }), 'ERR_ND_ARGUMENT');
  },
);

test('rows, dtype, open and inspectFile work through an index', async () => {
  const index = writeIndex();
  const { b } = await nd.load(index, { names: ['b'], rows: [1, 3], dtype: 'int64' });
  expect(b.toArray()).toEqual([4n, 5n]);
  await using file = await nd.open(index, { name: 'b' });
  expect((await collect(file.chunks(2))).map((x) => x.toArray())).toEqual([[3, 4], [5]]);
  expect(await nd.inspectFile(index)).toMatchObject({
    format: 'safetensors',
    arrays: { b: { shape: [3], dtype: 'float64', storedAs: 'F64' } },
    metadata: { total_size: '48', format: 'pt' },
  });
  truncateSync(path('model/more/two.safetensors'), 9);
  await expectRejection(file.read(), 'ERR_ND_FORMAT', /two.safetensors' was changed/);
});

test('a missing or broken shard is named, and matters only if it is needed', async () => {
  const index = writeIndex();
  truncateSync(path('model/one.safetensors'), 9);
  await expectRejection(nd.load(index), 'ERR_ND_FORMAT', /truncated.*'a' in 'one.safetensors'$/);
  rmSync(path('model/one.safetensors'));
  await expectRejection(nd.load(index), 'ERR_ND_FORMAT', /'one.safetensors', which is missing/);
  await expectRejection(nd.open(index, { name: 'c' }), 'ERR_ND_FORMAT', /missing/);
  expect((await nd.load(index, { names: ['b'] })).b.toArray()).toEqual([3, 4, 5]);
});

test('an array that the shard or the index lacks is named', async () => {
  const index = writeIndex({ b: 'one.safetensors' });
  await expectRejection(nd.load(index), 'ERR_ND_FORMAT', /'b' in 'one.safetensors'.*no such array/);
  await expectRejection(nd.load(index, { names: ['a'] }), 'ERR_ND_VALUE', /no array is named 'a'/);
});

test("a shard's name must stay inside the folder", async () => {
  const outside = 'outside.safetensors';
  const names = [`../${outside}`, `more/../../${outside}`, `..\\${outside}`, `C:${outside}`];
  for (const a of [...names, path(outside)]) {
    await expectRejection(nd.load(writeIndex({ a })), 'ERR_ND_FORMAT', /outside the index's/);
  }
});

testOnLinux("a shard may be a link, as in Hugging Face's cache", async () => {
  renameSync(path('model/one.safetensors'), path('blob'));
  symlinkSync('../blob', path('model/one.safetensors'));
  expect((await nd.load(writeIndex(), { names: ['c'] })).c.toArray()).toEqual([6]);
});

test('a malformed index is refused', async () => {
  for (const weightMap of [null, [], 'a', { a: 1 }, { a: '' }, { a: 'x\0y' }]) {
    await expectRejection(nd.load(writeIndex(weightMap)), 'ERR_ND_FORMAT', /the index/);
  }
  const index = writeIndex();
  truncateSync(index, 20);
  await expectRejection(nd.load(index), 'ERR_ND_FORMAT', /the index is not JSON/);
});
