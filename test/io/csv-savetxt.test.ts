import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as nd from 'stridewise';
import {
  type Dense,
  expectArray,
  expectRejection,
  loadFixture,
  randomDense,
  toNd,
  useFolder,
} from '../support';

const { tables } = loadFixture<{
  files: [label: string, text: string, names: string[], values: Dense][];
  table: Dense;
  marked: [mark: string, text: string][];
  gzipped: string;
  complex: string;
}>('savetxt');
const path = useFolder();

function load(content: string | Buffer, options?: nd.LoadCsvOptions<'float64'>) {
  writeFileSync(path('x.csv.gz'), content);
  return nd.loadCsv(path('x.csv.gz'), options);
}

test.each(tables.files)('what savetxt writes for %s loads', async (_, text, names, expected) => {
  for (const content of [text, gzipSync(text)]) {
    const { values, columns } = await load(content);
    expect(columns).toEqual(names);
    expectArray(values, expected);
  }
  if (names.length > 0) expectArray((await load(text, { columns: names })).values, expected);
});

test.each(tables.marked)('the comment mark %j is an option', async (comments, text) => {
  await expectRejection(load(text), 'ERR_ND_FORMAT', /comments/);
  const { values, columns } = await load(text, { comments });
  expect(columns).toEqual(['t', 'v', 'w']);
  expectArray(values, tables.table);
});

test('complex numbers are refused by name', () =>
  expectRejection(load(tables.complex), 'ERR_ND_FORMAT', /line 1, column 1.*complex/));

describe('gzip', () => {
  const packed = Buffer.from(tables.gzipped, 'hex');
  const large = randomDense('float64', [20_000, 4]);

  test("NumPy's file loads, also padded with zeros", async () => {
    expectArray((await load(packed)).values, tables.table);
    expectArray((await load(Buffer.concat([packed, Buffer.alloc(2 ** 18)]))).values, tables.table);
  });

  test('joined files are one text', async () => {
    const { values } = await load(Buffer.concat(['1,2\n3,', '', '4\n'].map((x) => gzipSync(x))));
    expect(values.ravel().toArray()).toEqual([1, 2, 3, 4]);
  });

  test('a file that is cut short or damaged throws', async () => {
    for (let length = 1; length < packed.length; length++) {
      await expectRejection(load(packed.subarray(0, length)), 'ERR_ND_FORMAT', /gzip/);
    }
    await nd.saveCsv(path('large.gz'), toNd(large));
    const whole = readFileSync(path('large.gz'));
    await expectRejection(load(whole.subarray(0, -1)), 'ERR_ND_FORMAT', /gzip/);
    for (const at of [2, 20, whole.length >> 1, whole.length - 6]) {
      const damaged = Buffer.from(whole);
      damaged[at] ^= 0xff;
      await expectRejection(load(damaged), 'ERR_ND_FORMAT');
    }
  });

  test('saveCsv compresses by the name', async () => {
    await nd.saveCsv(path('x.TSV.GZ'), [[1, 2]], { columns: ['a', 'b'] });
    expect(gunzipSync(readFileSync(path('x.TSV.GZ'))).toString()).toBe('"a"\t"b"\n1\t2\n');
    await nd.saveCsv(path('empty.gz'), []);
    expect(gunzipSync(readFileSync(path('empty.gz')))).toHaveLength(0);
  });

  test('progress counts the stored bytes', async () => {
    await nd.saveCsv(path('x.gz'), toNd(large));
    const total = readFileSync(path('x.gz')).length;
    const onProgress = jest.fn();
    expectArray((await nd.loadCsv(path('x.gz'), { onProgress })).values, large);
    expect(onProgress.mock.calls.length).toBeGreaterThan(2);
    expect(onProgress).toHaveBeenLastCalledWith({ done: total, total });
  });

  test('an abort stops a load, and leaves no file of a save', async () => {
    const aborting = () => {
      const controller = new AbortController();
      return { signal: controller.signal, onProgress: () => controller.abort('stop') };
    };
    await expect(nd.saveCsv(path('x.gz'), toNd(large), aborting())).rejects.toBe('stop');
    expect(readdirSync(path())).toEqual([]);
    await expect(load(packed, aborting())).rejects.toBe('stop');
  });
});
