import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as nd from 'stridewise';
import { expectCode, useFolder } from '../support';

const fs: typeof import('node:fs') = require('node:fs');
const path = useFolder();
const contents = (name = 'x.npy') => nd.loadSync(path(name), { format: 'npy' }).toArray();
const testWithLinks = process.platform === 'win32' ? test.skip : test;
const reason = new Error('stop');
const failing = {
  onProgress() {
    throw reason;
  },
};

afterEach(() => jest.restoreAllMocks());

/** Starts a save, and stops it at its next call of `fs[name]` until `resume` is called. */
async function pausedAt(name: 'fsync' | 'rename', start: () => Promise<void>) {
  const original = fs[name] as (...args: unknown[]) => void;
  let saving!: Promise<void>;
  const args = await new Promise<unknown[]>((resolve) => {
    jest.spyOn(fs, name).mockImplementationOnce((...given: unknown[]) => resolve(given));
    saving = start();
  });
  return {
    resume(): Promise<void> {
      original(...args);
      return saving;
    },
  };
}

const slowSave = (file: string, value: number, options?: nd.ProgressOptions) =>
  pausedAt('fsync', () => nd.save(file, [value], options));

test('of many saves, large before small and none awaited, the last stays', async () => {
  const sizes = [3e6, 1e6, 1e5, 1e4, 100, 3, 2, 1];
  await Promise.all(sizes.map((size) => nd.save(path('x.npy'), nd.full(size, size))));
  expect(contents()).toEqual([1]);
  expect(readdirSync(path())).toEqual(['x.npy']);
});

test.each([
  ['save', () => nd.save(path('x.npy'), [2])],
  ['saveSync', () => nd.saveSync(path('x.npy'), [2])],
  ['a URL', () => nd.save(pathToFileURL(path('x.npy')), [2])],
  ['a relative path', () => nd.saveSync(relative('.', path('x.npy')), [2])],
])('a later call wins, by %s', async (_, saveLater) => {
  const earlier = await slowSave(path('x.npy'), 1);
  await saveLater();
  await earlier.resume();
  expect(contents()).toEqual([2]);
  expect(readdirSync(path())).toEqual(['x.npy']);
});

test('a later saveCsv wins', async () => {
  const earlier = await pausedAt('fsync', () => nd.saveCsv(path('x.csv'), [1]));
  await nd.saveCsv(path('x.csv'), [2]);
  await earlier.resume();
  expect(readFileSync(path('x.csv'), 'utf8')).toBe('2\n');
});

testWithLinks.each(['link.npy', 'linked/x.npy'])('a later call wins through %s', async (alias) => {
  mkdirSync(path('real'));
  symlinkSync('real', path('linked'));
  symlinkSync('real/x.npy', path('link.npy'));
  // In the first round the file does not exist yet.
  for (const value of [2, 3]) {
    const earlier = await slowSave(path('real/x.npy'), 1);
    await nd.save(path(alias), [value]);
    await earlier.resume();
    expect(contents('real/x.npy')).toEqual([value]);
  }
});

testWithLinks('a loop of links is refused', async () => {
  symlinkSync('x.npy', path('x.npy'));
  await expect(nd.save(path('x.npy'), [1])).rejects.toMatchObject({ code: 'ELOOP' });
});

test('saves to other files do not overtake it, or make it forget who did', async () => {
  const [overtaken, alone] = [await slowSave(path('x.npy'), 1), await slowSave(path('y.npy'), 1)];
  await nd.save(path('x.npy'), [2]);
  await nd.save(path('z.npy'), [3]);
  await alone.resume();
  await overtaken.resume();
  expect(['x.npy', 'y.npy', 'z.npy'].map(contents)).toEqual([[2], [1], [3]]);
});

test('a later call that fails or is aborted leaves the earlier data', async () => {
  const earlier = await slowSave(path('x.npy'), 1);
  await expect(nd.save(path('x.npy'), [2], failing)).rejects.toBe(reason);
  const reserved = { __metadata__: 1 };
  expectCode(() => nd.saveSync(path('x.npy'), reserved, { format: 'safetensors' }), 'ERR_ND_VALUE');
  const controller = new AbortController();
  const aborted = await slowSave(path('x.npy'), 3, { signal: controller.signal });
  controller.abort(reason);
  await expect(aborted.resume()).rejects.toBe(reason);
  await earlier.resume();
  expect(contents()).toEqual([1]);
  expect(readdirSync(path())).toEqual(['x.npy']);
});

test('an earlier call that fails leaves the later data', async () => {
  const outcomes = await Promise.allSettled([
    nd.save(path('x.npy'), [1], failing),
    nd.save(path('x.npy'), [2]),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
  expect(contents()).toEqual([2]);
});

describe('while an earlier save is being renamed', () => {
  const renaming = () => pausedAt('rename', () => nd.save(path('x.npy'), [1]));

  test('saveSync wins', async () => {
    const earlier = await renaming();
    nd.saveSync(path('x.npy'), [2]);
    await earlier.resume();
    expect(contents()).toEqual([2]);
    expect(readdirSync(path())).toEqual(['x.npy']);
  });

  test('save wins', async () => {
    const earlier = await renaming();
    const later = nd.save(path('x.npy'), [2]);
    // Two saves to another file give the later one time to reach its own rename.
    for (const value of [3, 4]) await nd.save(path('y.npy'), [value]);
    await Promise.all([earlier.resume(), later]);
    expect(contents()).toEqual([2]);
  });
});
