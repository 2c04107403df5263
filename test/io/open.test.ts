import { readFileSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as nd from 'stridewise';
import { expectCode, expectRejection, useFolder } from '../support';
import { runScenario } from '../support/child';
import { testOfMemoryOnLinux, testOnLinux } from '../support/platform';
import { collect, counting, countOpenFiles, expectSame, fs, KINDS, saveAs } from './support';

const path = useFolder();
const ORDERS = ['C', 'F'] as const;

afterEach(() => jest.restoreAllMocks());

describe.each(KINDS)('%s', (kind) => {
  test.each(ORDERS)('reads and chunks in %s order, in any sequence', async (order) => {
    const x = counting([100, 30, 2]).copy({ order });
    const openFiles = countOpenFiles();
    {
      await using file = await nd.open(saveAs(kind, path('x'), x), { dtype: 'float64' });
      const expected = x.astype('float64');
      expect([file.shape, file.dtype]).toEqual([[100, 30, 2], 'float64']);
      const starts = [90, 0, 50, 55, 49, 99];
      const parts = await Promise.all(starts.map((start) => file.read(start, start + 5)));
      for (const [at, start] of starts.entries())
        expectSame(parts[at], expected.get(nd.slice(start, start + 5)));
      expectSame(await file.read(), expected);
      const chunks = file.chunks(33);
      for (const loop of await Promise.all([collect(chunks), collect(chunks)])) {
        expect(loop.map(({ shape }) => shape[0])).toEqual([33, 33, 33, 1]);
        expectSame(nd.concatenate(loop), expected);
      }
    }
    expect(openFiles()).toBe(0);
  });

  testOnLinux.each<[string, (file: string) => void]>([
    ['truncated', (file) => truncateSync(file, 200)],
    ['replaced', (file) => fs.renameSync(saveAs(kind, path('y'), counting([9, 9]).add(1)), file)],
    ['removed', (file) => rmSync(file)],
    [
      'overwritten, with its size and mtime kept',
      (file) => {
        writeFileSync(file, readFileSync(file).fill(1, 200, 204), { flag: 'r+' });
        utimesSync(file, 1, 1);
      },
    ],
  ])('a file that is %s while open is refused', async (_, change) => {
    const saved = saveAs(kind, path('x'), counting([9, 9]));
    utimesSync(saved, 1, 1);
    await using file = await nd.open(saved);
    await file.read(0, 1);
    change(saved);
    await expectRejection(file.read(1, 2), 'ERR_ND_FORMAT', /^read: .*while it was open/);
    await expectRejection(collect(file.chunks(2)), 'ERR_ND_FORMAT', /^chunks: /);
  });
});

test.each(ORDERS)('chunks of a deflated array in %s order inflate it once', async (order) => {
  const x = nd.random.defaultRng(1).random([20_000, 4]).copy({ order });
  const saved = saveAs('deflated', path('x'), x);
  const write = jest.spyOn(require('node:zlib').InflateRaw.prototype, 'write');
  await using file = await nd.open(saved);
  const chunks: nd.NDArray[] = [];
  for await (const chunk of file.chunks(500)) {
    chunks.push(chunk);
    if (chunks.length === 20) await file.read(0, 1);
  }
  expectSame(nd.concatenate(chunks), x);
  const inflated = write.mock.calls.reduce((sum, [bytes]) => sum + (bytes as Buffer).length, 0);
  expect(inflated / statSync(saved).size).toBeCloseTo(1, 1);
});

describe.each(['stored', 'deflated'] as const)('a %s array with a wrong checksum', (kind) => {
  test.each(ORDERS)('fails a loop of chunks and a read of it all, in %s order', async (order) => {
    const saved = saveAs(kind, path('x'), counting([30_000, 2]).copy({ order }));
    const bytes = readFileSync(saved);
    bytes[bytes.lastIndexOf('PK\x01\x02') + 16] ^= 1;
    writeFileSync(saved, bytes);
    const openFiles = countOpenFiles();
    const file = await nd.open(saved);
    await expectRejection(collect(file.chunks(7000)), 'ERR_ND_FORMAT', /checksum/);
    await Promise.allSettled([file.read(0, 5)]);
    await expectRejection(file.read(), 'ERR_ND_FORMAT', /checksum/);
    await expectRejection(file.read(-1), 'ERR_ND_FORMAT', /checksum/);
    await file.close();
    expect(openFiles()).toBe(0);
  });
});

test('close waits for earlier reads, refuses later ones, and may be repeated', async () => {
  const file = await nd.open(saveAs('npy', path('x'), counting([4])));
  const chunks = file.chunks(1);
  const [earlier, closing, later] = [file.read(1, 3), file.close(), file.read(1, 3)];
  await expectRejection(later, 'ERR_ND_DISPOSED', /^read: the file was closed/);
  expect((await earlier).toArray()).toEqual([1, 2]);
  await Promise.all([closing, file.close()]);
  await expectRejection(collect(chunks), 'ERR_ND_DISPOSED');
  expectCode(() => file.chunks(1), 'ERR_ND_DISPOSED');
});

test('a read outlives the scope that starts it, and a chunk the loop that it came from', async () => {
  await using file = await nd.open(saveAs('npy', path('x'), counting([4])));
  const [reading] = nd.scope(() => [file.read(2)]);
  const kept = [await reading];
  for await (const chunk of file.chunks(3)) {
    kept.push(chunk);
    break;
  }
  expect(nd.concatenate(kept).toArray()).toEqual([2, 3, 0, 1, 2]);
});

test('an array with no rows has no chunks', async () => {
  await using file = await nd.open(saveAs('deflated', path('x'), counting([0, 3])));
  expect([await collect(file.chunks(5)), (await file.read()).shape]).toEqual([[], [0, 3]]);
});

test('a signal stops later reads', async () => {
  const [controller, reason] = [new AbortController(), new Error('stop')];
  const saved = saveAs('npy', path('x'), counting([4]));
  await using file = await nd.open(saved, { signal: controller.signal });
  controller.abort(reason);
  await expect(file.read(0, 1)).rejects.toBe(reason);
  await expect(nd.open(saved, { signal: controller.signal })).rejects.toBe(reason);
});

test('bad arguments are refused, and leave no file open', async () => {
  const saved = path('x.npz');
  nd.saveSync(saved, { a: [1, 2], step: 3 });
  const openFiles = countOpenFiles();
  await expectRejection(nd.open(saved), 'ERR_ND_ARGUMENT', /set name.*'a', 'step'/);
  await expectRejection(nd.open(saved, { name: 'b' }), 'ERR_ND_VALUE', /^open: no array/);
  await expectRejection(nd.open(saved, { name: 'step' }), 'ERR_ND_SHAPE', /use load/);
  await expectRejection(nd.open(saved, { name: 1 } as object), 'ERR_ND_ARGUMENT');
  await expectRejection(nd.open(path('x.npy'), { name: 'a' }), 'ERR_ND_ARGUMENT');
  await expectRejection(nd.open(path('x.npy')), 'ENOENT');
  await expectRejection(nd.open(path(), { format: 'npy' }), 'ERR_ND_ARGUMENT');
  expect(openFiles()).toBe(0);

  await using file = await nd.open(saved, { name: 'a' });
  await expectRejection(file.read(0.5), 'ERR_ND_ARGUMENT', /^read: start/);
  expectCode(() => file.chunks(0), 'ERR_ND_VALUE');
  expectCode(() => file.chunks(undefined as never), 'ERR_ND_ARGUMENT');
  expectCode(() => nd.compile(() => void file.read())(), 'ERR_ND_TRACE');
  expect((await file.read()).toArray()).toEqual([1, 2]);
});

testOfMemoryOnLinux('a file streams in flat memory, though no chunk is disposed', () => {
  const script = join(__dirname, 'stream-sparse.mjs');
  const report = runScenario<Record<string, number>>(script, { args: [path('x.npy')] });
  expect(report.bytes).toBe(2 ** 30);
  expect(report.growth).toBeLessThan(2 ** 28);
});
