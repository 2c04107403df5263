import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as nd from 'stridewise';
import { detach, expectCode, expectRejection, sameBytes, useFolder } from '../support';

const path = useFolder();
const SEVERAL_PIECES = 2 ** 21 + 6;
const bytesOf = (x: nd.NDArray): Uint8Array => new Uint8Array(x.toTypedArray().buffer);
const runScript = (script: string, ...args: string[]) =>
  spawnSync(process.execPath, ['-e', `const nd = require('stridewise'); ${script}`, ...args], {
    cwd: __dirname,
    encoding: 'utf8',
  });

test.each([
  ['x.npz', false],
  ['x.npz', true],
  ['x.safetensors', false],
] as const)('%s holds arrays of several pieces (compress: %s)', async (name, compress) => {
  const ramp = nd.arange(SEVERAL_PIECES).floorDivide(1000).reshape([2, -1]);
  const record = { reversed: ramp.get(':', '::-1'), wide: nd.broadcastTo([1, 2], [600_000, 2]) };
  const done: number[] = [];
  await nd.save(path(name), record, {
    compress,
    onProgress: (at) => done.push(at.done / at.total),
  });
  expect(done.length).toBeGreaterThan(2);
  expect(done.at(-1)).toBe(1);
  for (const loaded of [await nd.load(pathToFileURL(path(name))), nd.loadSync(path(name))]) {
    for (const [key, x] of Object.entries(loaded))
      expect(sameBytes(bytesOf(x), bytesOf(record[key as 'wide']))).toBe(true);
    expect(Object.keys(loaded)).toEqual(['reversed', 'wide']);
  }
});

test('a save sees its input as it was at the call', async () => {
  const [written, exposed, disposed] = [nd.ones(999), nd.ones(999), nd.ones(999)];
  const foreign = new Float64Array(999).fill(1);
  const saving = nd.scope(() => [
    nd.save(path('x.npz'), { written, exposed, disposed, foreign, scoped: nd.ones(999) }),
  ]);
  written.fill(2);
  exposed.data.fill(2);
  disposed.dispose();
  detach(foreign.buffer);
  for (let count = 0; count < 4; count++) nd.full(999, 3);
  await saving[0];
  const loaded = await nd.load(path('x.npz'), { format: 'npz' });
  expect(Object.values(loaded).map((x) => x.sum().item())).toEqual([999, 999, 999, 999, 999]);
  expect(written.item(0)).toBe(2);
});

test('an aborted or failed save leaves the old file and nothing else', async () => {
  const file = path('x.npy');
  nd.saveSync(file, [1]);
  const controller = new AbortController();
  const reason = new Error('stop');
  const options = { signal: controller.signal, onProgress: () => controller.abort(reason) };
  await expect(nd.save(file, nd.zeros(SEVERAL_PIECES), options)).rejects.toBe(reason);
  await expect(nd.load(file, options)).rejects.toBe(reason);
  const onProgress = (): never => {
    throw reason;
  };
  await expect(nd.save(file, [2], { onProgress })).rejects.toBe(reason);
  await expect(nd.load(file, { onProgress })).rejects.toBe(reason);
  expectCode(
    () => nd.saveSync(file, { __metadata__: 1 }, { format: 'safetensors' }),
    'ERR_ND_VALUE',
  );
  expect(readdirSync(path())).toEqual(['x.npy']);
  expect(nd.loadSync(file, { format: 'npy' }).toArray()).toEqual([1]);
});

test('a killed save leaves the old file', () => {
  nd.saveSync(path('x.npy'), [1]);
  const script = `nd.save(process.argv[1], nd.zeros(3e6), { onProgress: () => process.kill(process.pid, 'SIGKILL') })`;
  expect(runScript(script, path('x.npy')).status).not.toBe(0);
  expect(readdirSync(path())).toHaveLength(2);
  expect(nd.loadSync(path('x.npy'), { format: 'npy' }).toArray()).toEqual([1]);
});

(process.platform === 'win32' ? test.skip : test)('a save keeps links and permissions', () => {
  nd.saveSync(path('x.npy'), [1]);
  chmodSync(path('x.npy'), 0o600);
  symlinkSync('x.npy', path('link.npy'));
  nd.saveSync(path('link.npy'), [2]);
  expect(lstatSync(path('link.npy')).isSymbolicLink()).toBe(true);
  expect(statSync(path('x.npy')).mode & 0o777).toBe(0o600);
  expect(nd.loadSync(path('x.npy'), { format: 'npy' }).toArray()).toEqual([2]);
});

test('arrays made in onProgress belong to the caller', async () => {
  const made: nd.NDArray[] = [];
  await nd.save(path('x.npy'), [1], { onProgress: () => made.push(nd.ones(1)) });
  expect(made[0].item()).toBe(1);
});

test('bad arguments reject', async () => {
  await expectRejection(nd.load(path('x.csv')), 'ERR_ND_ARGUMENT', /loadCsv/);
  await expectRejection(nd.load(path('absent.npy')), 'ENOENT');
  await expectRejection(nd.load(path(), { format: 'npy' }), 'ERR_ND_ARGUMENT', /regular file/);
  await expectRejection(nd.save(path(), 1, { format: 'npy' }), 'ERR_ND_ARGUMENT', /regular file/);
  await expectRejection(
    nd.save(path('x.npy'), 1, { level: 9 } as object),
    'ERR_ND_ARGUMENT',
    /^save: unknown/,
  );
  expectCode(() => nd.compile(() => nd.loadSync('x.npy'))(), 'ERR_ND_TRACE');
});

test('the zip and CSV libraries are not loaded on import', () => {
  const { stdout } = runScript('console.log(Object.keys(require.cache).join())');
  expect(stdout).toMatch(/\.node\b/);
  expect(stdout).not.toMatch(/yauzl|minizlib|papaparse/);
});

// Users have files like these, so they are never regenerated.
test('files written by version 0.1.0 still open', async () => {
  const released = (name: string): string => join(__dirname, 'released', `0.1.0${name}`);
  const matrix = [
    [1, -2.5, 3],
    [4, 5, NaN],
  ];
  const described = (x: nd.NDArray): unknown => [x.dtype, x.toArray()];
  expect(described(await nd.load(released('.npy'), { format: 'npy' }))).toEqual([
    'bfloat16',
    matrix,
  ]);
  for (const name of ['.npz', '-deflated.npz', '.safetensors']) {
    const record = await nd.load(released(name), { names: ['a/größe', 'ids'] });
    expect(Object.values(record).map(described)).toEqual([
      ['float32', matrix],
      ['int64', [2n ** 60n + 1n]],
    ]);
  }
  expect((await nd.inspectFile(released('.safetensors'))).metadata).toEqual({ epoch: '7' });
  const { values, columns } = await nd.loadCsv(released('.csv'));
  expect([values.toArray(), columns]).toEqual([matrix, ['=a', '2020', 'c "d"']]);
});

(process.env.STRIDEWISE_HUGE === '1' ? test : test.skip).each([
  'npy',
  'npz',
  'safetensors',
] as const)(
  'a .%s above 4 GiB, or above 2 GiB for one array',
  async (format) => {
    const size = 2 ** 31 + 8;
    const x = nd.zeros(size, { dtype: 'uint8' });
    x.set(size - 5, 7);
    const file = path(`x.${format}`);
    await nd.save(file, format === 'npy' ? x : { a: x, b: x, last: x });
    const loaded =
      format === 'npy'
        ? await nd.load(file, { format })
        : (await nd.load(file, { names: ['last'] })).last;
    expect([loaded.size, loaded.item(size - 5), loaded.sum().toNumber()]).toEqual([size, 7, 7]);
  },
  600_000,
);
