import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import * as nd from 'stridewise';
import {
  DTYPES,
  detach,
  expectRejection,
  LAYOUTS,
  place,
  randomDense,
  useFolder,
} from '../support';
import { counting, countOpenFiles, expectSame, fs } from './support';

const path = useFolder();
const contents = (): nd.NDArray => nd.loadSync(path('x.npy'), { format: 'npy' });
const start = (dtype: nd.DType = 'float64', rowShape: number[] = []) =>
  nd.createWriter(path('x.npy'), { dtype, rowShape });
let openFiles: () => number;

beforeEach(() => {
  fs.writeFileSync(path('x.npy'), nd.encode([-1], 'npy'));
  openFiles = countOpenFiles();
});

afterEach(() => jest.restoreAllMocks());

function expectOnlyFile(values: unknown): void {
  expect([readdirSync(path()), openFiles()]).toEqual([['x.npy'], 0]);
  expect(contents().toArray()).toEqual(values);
}

const expectOldFile = (): void => expectOnlyFile([-1]);

test.each(DTYPES)('%s rows in every layout give the bytes that save would write', async (dtype) => {
  const parts = LAYOUTS.map((layout) => place(randomDense(dtype, [3, 4, 5]), layout).array);
  await using writer = await start(dtype, [4, 5]);
  for (const part of parts) await writer.append(part);
  expect(contents().toArray()).toEqual([-1]);
  await writer.close();
  expect(readFileSync(path('x.npy')).equals(nd.encode(nd.concatenate(parts), 'npy'))).toBe(true);
});

test('the header is version 1.0 and aligned at every rank, with or without rows', async () => {
  for (let rank = 0; rank < 32; rank++) {
    const shape = [rank % 2, ...new Array(rank).fill(1)];
    const writer = await start('int8', shape.slice(1));
    if (shape[0] > 0) await writer.append(nd.ones(shape, { dtype: 'int8' }));
    await writer.close();
    const bytes = readFileSync(path('x.npy'));
    expect([bytes[6], bytes[7], (10 + bytes.readUInt16LE(8)) % 64]).toEqual([1, 0, 0]);
    expectSame(contents(), nd.ones(shape, { dtype: 'int8' }));
  }
});

test('rows of several pieces, lists and typed arrays are converted', async () => {
  const large = counting([2_200_000], 'float64');
  const writer = await start('float32');
  for (const rows of [large, [], [0.1], Int16Array.of(3), [true]]) await writer.append(rows);
  await writer.close();
  expectSame(contents(), nd.concatenate([large, [0.1, 3, 1]]).astype('float32'));
});

test('an integer file takes lists whose values it can hold', async () => {
  const writer = await start('uint64', [2]);
  await writer.append([[2n ** 64n - 1n, 1], nd.array([2, 3])]);
  await writer.append([]);
  await writer.close();
  expectOnlyFile([
    [2n ** 64n - 1n, 1n],
    [2n, 3n],
  ]);
});

test('appends that are not awaited keep their order, and the values at the call', async () => {
  const writer = await start();
  const [written, exposed, disposed] = [nd.full(2e6, 1), nd.full(999, 2), nd.full(999, 3)];
  const foreign = new Float64Array(999).fill(4);
  for (const rows of [written, exposed, disposed, foreign]) writer.append(rows);
  nd.scope(() => void writer.append(nd.full(5000, 2).add(3)));
  written.fill(0);
  exposed.data.fill(0);
  disposed.dispose();
  detach(foreign.buffer);
  for (let count = 0; count < 4; count++) nd.full(999, 9);
  await writer.close();
  expectSame(contents(), nd.repeat([1, 2, 3, 4, 5], [2e6, 999, 999, 999, 5000]));
});

describe('the end of an await using block', () => {
  test('puts the file in place', async () => {
    {
      await using writer = await start();
      writer.append([1]);
    }
    expectOnlyFile([1]);
  });

  test('keeps the old file after an abort', async () => {
    {
      await using writer = await start();
      await writer.append([1]);
      writer.abort();
    }
    expectOldFile();
  });

  test('waits for a close that was not awaited', async () => {
    {
      await using writer = await start();
      writer.append([1]);
      writer.close();
    }
    expectOnlyFile([1]);
  });
});

test.each<[string, nd.DType, unknown[], string, RegExp]>([
  ['another shape', 'float64', [[[1, 2, 3]]], 'ERR_ND_SHAPE', /\[n, 2\], got \[1, 3\]/],
  ['a bare row', 'float64', [[1, 2]], 'ERR_ND_SHAPE', /as \[row\]/],
  ['floats for integers', 'int32', [nd.ones([1, 2])], 'ERR_ND_DTYPE', /astype\('int32'\)/],
  ['wider integers', 'int8', [counting([1, 2])], 'ERR_ND_DTYPE', /int32 rows/],
  ['a fraction', 'int8', [[[1, 1.5]]], 'ERR_ND_VALUE', /int8 cannot hold/],
  ['a listed row that wraps', 'int8', [[Int32Array.of(1, 300)]], 'ERR_ND_VALUE', /cannot hold/],
  ['complex numbers', 'float32', [[[1, { re: 1, im: 1 }]]], 'ERR_ND_DTYPE', /complex128/],
  ['no array', 'float64', ['rows'], 'ERR_ND_ARGUMENT', /^append: expected/],
  ['a surplus argument', 'float64', [[[1, 2]], [[3, 4]]], 'ERR_ND_ARGUMENT', /surplus/],
])('appending %s is refused, and changes nothing', async (_, dtype, args, code, message) => {
  const writer = await start(dtype, [2]);
  writer.append([[1, 2]]);
  await expectRejection(Reflect.apply(writer.append, writer, args), code, message);
  writer.append([[3, 4]]);
  await writer.close();
  expectOnlyFile([
    [1, 2],
    [3, 4],
  ]);
});

describe('a full disk', () => {
  const full = Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  const failOnce = (name: 'write' | 'fsync' | 'rename'): unknown =>
    jest.spyOn(fs, name).mockImplementationOnce((...args: unknown[]) => {
      setImmediate(args.at(-1) as () => void, full);
    });

  test('at the start leaves nothing', async () => {
    failOnce('write');
    await expect(start()).rejects.toBe(full);
    expectOldFile();
  });

  test('in an append frees the space at once, and fails close', async () => {
    const writer = await start();
    await writer.append([1]);
    failOnce('write');
    await expect(writer.append([2])).rejects.toBe(full);
    expectOldFile();
    await expect(writer.close()).rejects.toBe(full);
    expectOldFile();
  });

  test.each(['write', 'fsync', 'rename'] as const)('at the last %s fails close', async (name) => {
    await using writer = await start();
    await writer.append([1]);
    failOnce(name);
    await expect(writer.close()).rejects.toBe(full);
    expectOldFile();
  });
});

test('abort discards the rows, but not after close', async () => {
  const aborted = await start();
  const pending = aborted.append([1]);
  await aborted.abort();
  for (const call of [pending, aborted.append([2]), aborted.close()])
    await expectRejection(call, 'ERR_ND_DISPOSED', /aborted/);
  expectOldFile();

  const closed = await start();
  await Promise.all([closed.append([1]), closed.close(), closed.abort(), closed.close()]);
  await expectRejection(closed.append([2]), 'ERR_ND_DISPOSED', /^append: the writer was closed/);
  expectOnlyFile([1]);
});

test('among saves, a writer takes its place when it is closed', async () => {
  const first = await start();
  await first.append([1]);
  await nd.save(path('x.npy'), [2]);
  await first.close();
  expectOnlyFile([1]);

  const closing = (await start()).close();
  nd.saveSync(path('x.npy'), [3]);
  await closing;
  expectOnlyFile([3]);
});

test('a file can be rewritten from its own chunks', async () => {
  nd.saveSync(path('x.npy'), [1, 2, 3]);
  const [file, writer] = [await nd.open(path('x.npy')), await start()];
  for await (const rows of file.chunks(2)) await writer.append(rows.multiply(2));
  await file.close();
  await writer.close();
  expectOnlyFile([2, 4, 6]);
});

test('a killed writer leaves the old file, and a temporary one that is no array', async () => {
  const script = `const nd = require('stridewise');
    nd.createWriter(process.argv[1], { dtype: 'float64', rowShape: [] }).then(async (writer) => {
      await writer.append(nd.ones(1000));
      console.log('appended');
      process.stdin.resume();
    });`;
  const child = spawn(process.execPath, ['-e', script, path('x.npy')], { cwd: __dirname });
  await once(child.stdout, 'data');
  child.kill('SIGKILL');
  await once(child, 'close');
  expect(contents().toArray()).toEqual([-1]);
  const [temporary] = readdirSync(path()).filter((name) => name !== 'x.npy');
  expect(fs.statSync(path(temporary)).size).toBe(8128);
  await expectRejection(nd.load(path(temporary), { format: 'npy' }), 'ERR_ND_FORMAT');
});

test('a row count that no reader could take is refused', async () => {
  const writer = await start('int8', [0]);
  const rows = nd.zeros([2 ** 52, 0], { dtype: 'int8' });
  await writer.append(rows);
  await expectRejection(writer.append(rows), 'ERR_ND_TOO_LARGE');
  expectOldFile();
});

test('bad arguments are refused', async () => {
  const options = { dtype: 'int8', rowShape: [] } as const;
  await expectRejection(nd.createWriter(path('x.npz'), options), 'ERR_ND_ARGUMENT', /only .npy/);
  await expectRejection(nd.createWriter(path('absent/x.npy'), options), 'ENOENT');
  await expectRejection(nd.createWriter(path('x.npy'), {} as never), 'ERR_ND_ARGUMENT', /rowShape/);
  await expectRejection(start('f4' as never), 'ERR_ND_DTYPE');
  await expectRejection(start('int8', [-1]), 'ERR_ND_SHAPE');
  await expectRejection(start('int8', new Array(32).fill(1)), 'ERR_ND_SHAPE');
  await expectRejection(start('int8', [2 ** 40, 2 ** 40]), 'ERR_ND_TOO_LARGE');
  expectOldFile();
});
