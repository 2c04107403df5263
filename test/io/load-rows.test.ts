import { constants } from 'node:buffer';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import * as nd from 'stridewise';
import {
  type Dense,
  DTYPES,
  expectCode,
  expectRejection,
  isCOrdered,
  loadFixture,
  useFolder,
} from '../support';
import { testOnLinux } from '../support/platform';
import { counting, expectSame, fs, KINDS, npyHeader, onlyArray, saveAs } from './support';

const path = useFolder();
type Rows = [number | null, number | null];

const BOUNDS: Rows[] = [
  [0, 7],
  [0, 1],
  [2, 5],
  [6, 7],
  [3, 3],
  [5, 2],
  [-3, -1],
  [4, null],
  [null, 2],
  [-99, 99],
  [50, 60],
];

describe.each(KINDS)('%s', (kind) => {
  test.each(['C', 'F'] as const)('rows in %s order are those of a slice', async (order) => {
    for (const shape of [[7], [7, 1], [7, 4], [7, 1, 3], [7, 3, 2], [7, 0], [0, 3], [1, 2, 3]]) {
      const x = counting(shape).copy({ order });
      const file = saveAs(kind, path('x'), x);
      for (const rows of BOUNDS) {
        const expected = x.get(nd.slice(...rows));
        const loaded = onlyArray(await nd.load(file, { rows }));
        expectSame(loaded, expected);
        expect(isCOrdered(loaded)).toBe(true);
        const converted = onlyArray(nd.loadSync(file, { rows, dtype: 'float32' }));
        expectSame(converted, expected.astype('float32'));
      }
    }
  });

  test('a conversion of several pieces reports the bytes that it reads', async () => {
    const x = counting([1500, 1001]).floorDivide(7);
    const reports: { done: number; total: number }[] = [];
    const loaded = await nd.load(saveAs(kind, path('x'), x), {
      rows: [3, 1499],
      dtype: 'float64',
      onProgress: (report) => reports.push(report),
    });
    expectSame(onlyArray(loaded), x.get('3:1499').astype('float64'));
    expect(reports.length).toBeGreaterThan(1);
    expect(reports.at(-1)).toEqual({ done: 1496 * 1001 * 4, total: 1496 * 1001 * 4 });
  });
});

test.each<[string, number[], Rows]>([
  ['short gaps, over several pieces', [3, 500, 1001], [1, 3]],
  ['long gaps', [40_000, 2, 3], [17, 1000]],
  ['long gaps, over several pieces', [40_000, 60], [9, 20_000]],
  ['columns longer than a piece', [1_100_000, 2], [5, 1_099_999]],
])('Fortran order with %s', async (_, shape, rows) => {
  const x = counting(shape).copy({ order: 'F' });
  for (const kind of ['npy', 'stored'] as const) {
    const loaded = await nd.load(saveAs(kind, path('x'), x), { rows, dtype: 'float64' });
    expectSame(onlyArray(loaded), x.get(nd.slice(...rows)).astype('float64'));
  }
});

test("NumPy's files in every dtype, order and byte order convert as astype does", () => {
  const { single } = loadFixture<{ single: [string, Dense][] }>('files').tables;
  for (const [hex] of single) {
    writeFileSync(path('x.npy'), Buffer.from(hex, 'hex'));
    const whole = nd.loadSync(path('x.npy'), { format: 'npy' });
    for (const dtype of DTYPES) {
      const converted = nd.loadSync(path('x.npy'), { format: 'npy', dtype });
      expectSame(converted, whole.astype(dtype));
      expect(converted.strides).toEqual(whole.strides);
      if (whole.ndim === 0) continue;
      const part = nd.loadSync(path('x.npy'), { format: 'npy', dtype, rows: [1, 2] });
      expectSame(part, whole.get('1:2').astype(dtype));
    }
  }
});

test('big-endian rows in Fortran order', () => {
  const columns = Uint8Array.of(0, 1, 0, 2, 0, 3, 1, 0, 2, 0, 3, 0);
  writeFileSync(path('x.npy'), Buffer.concat([npyHeader('>i2', [3, 2], 'F'), columns]));
  expect(onlyArray(nd.loadSync(path('x.npy'), { rows: [1n, 3n] })).toArray()).toEqual([
    [2, 512],
    [3, 768],
  ]);
});

test('rows and dtype apply to each array, and a scalar has no rows', async () => {
  const file = path('x.npz');
  nd.saveSync(file, { a: [1, 2, 3], b: [[4], [5]], step: 9 });
  await expectRejection(nd.load(file, { rows: [1, 3] }), 'ERR_ND_SHAPE', /'step'.*names/);
  const { a, b } = await nd.load(file, { names: ['a', 'b'], rows: [1, 3], dtype: 'int8' });
  expect([a.toArray(), b.toArray(), b.dtype]).toEqual([[2, 3], [[5]], 'int8']);
});

test('bad rows and dtypes are refused', () => {
  const file = saveAs('npy', path('x'), counting([3]));
  for (const rows of [3, null, '0:2', [1], [0, 1, 2], [0.5, 2], [0, NaN], ['0', 1], {}]) {
    expectCode(() => nd.loadSync(file, { rows } as object), 'ERR_ND_ARGUMENT');
  }
  expectCode(() => nd.loadSync(file, { dtype: 'f4' } as object), 'ERR_ND_DTYPE');
});

test.each(KINDS)('a truncated %s file is refused, though it has the rows', async (kind) => {
  const file = saveAs(kind, path('x'), counting([100, 4]));
  truncateSync(file, readFileSync(file).length - 1);
  await expectRejection(nd.load(file, { rows: [0, 1] }), 'ERR_ND_FORMAT');
  await expectRejection(nd.open(file), 'ERR_ND_FORMAT');
});

describe('during a load', () => {
  const x = counting([3_000_000]);

  test('a write to the file is refused', async () => {
    const file = saveAs('npy', path('x'), x);
    fs.utimesSync(file, 1, 1);
    const other = nd.encode(x.add(1), 'npy');
    const onProgress = (): void => writeFileSync(file, other, { flag: 'r+' });
    await expectRejection(nd.load(file, { onProgress }), 'ERR_ND_FORMAT', /was changed/);
  });

  testOnLinux('a save leaves it the old array, whole', async () => {
    const file = saveAs('npy', path('x'), x);
    expectSame(onlyArray(await nd.load(file, { onProgress: () => nd.saveSync(file, [1]) })), x);
  });
});

// Elsewhere, such a file might take its whole size on the disk.
testOnLinux('a sparse file of 64 GiB is read in parts', async () => {
  const [file, length] = [path('x.npy'), 2 ** 33];
  writeFileSync(file, npyHeader('<f4', [length, 2]));
  truncateSync(file, 128 + (length - 1) * 8);
  fs.appendFileSync(file, Float32Array.of(7, 8));
  const end = [
    [0, 0],
    [7, 8],
  ];
  expect(onlyArray(await nd.load(file, { rows: [length - 2, length] })).toArray()).toEqual(end);
  await using opened = await nd.open(file);
  expect([opened.shape, (await opened.read(-2)).toArray()]).toEqual([[length, 2], end]);
  // From Node 22 on, only the machine's memory limits a buffer.
  if (constants.MAX_LENGTH > length) return;
  await expectRejection(nd.load(file), 'ERR_ND_TOO_LARGE', /^load: the result.*rows: .*open\(\)$/);
  await expectRejection(opened.read(), 'ERR_ND_TOO_LARGE', /^read: .*fewer rows/);
});
