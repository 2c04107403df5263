import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { transformSync } from 'esbuild';
import * as nd from 'stridewise';
import * as assertions from './assertions.js';

interface Documented {
  name: string;
  description: string;
  examples: string[];
}

const { documented, guides }: { documented: Documented[]; guides: string[][] } = JSON.parse(
  execFileSync(process.execPath, [path.join(__dirname, 'collect.mjs')], { encoding: 'utf8' }),
);
const exported = documented.filter(({ name }) => !name.includes('#'));

async function runExample(code: string): Promise<void> {
  if (code.includes('// =>')) throw new Error(`A "// =>" follows no expression:\n${code}`);
  // Node 20 has no `using`.
  const lowered = transformSync(`return async () => {\n${code}\n};`, { target: 'node20' }).code;
  const scope = { nd, require, console: { log() {} }, ...assertions };
  await new Function(...Object.keys(scope), lowered)(...Object.values(scope))();
}

test('the declarations and the bundle export the same values', () => {
  const declared = new Set(exported.map(({ name }) => name.split('.')[0]));
  expect([...declared].sort()).toEqual(Object.keys(require('stridewise')).sort());
});

test('every export has a description and an example', () => {
  const lacking = exported.filter((entry) => !entry.description || !entry.examples.some(Boolean));
  expect(lacking.map(({ name }) => name)).toEqual([]);
});

describe('examples', () => {
  const home = process.cwd();
  let directory: string;

  // esbuild starts a process on first use, which on Windows would lock the folder it starts in.
  beforeAll(() => void transformSync(''));

  beforeEach(() => {
    directory = mkdtempSync(path.join(tmpdir(), 'stridewise-example-'));
    process.chdir(directory);
  });

  afterEach(() => {
    process.chdir(home);
    rmSync(directory, { recursive: true });
  });

  const examples = documented.flatMap(({ name, examples }) => examples.map((code) => [name, code]));
  test.each([...examples, ...guides])('%s', (_name, code) => runExample(code));
});

describe('a wrong example fails', () => {
  test.each([
    '$equals(1, 2)',
    '$equals([1n], [1])',
    "$equals(2.7199, $about('2.718'))",
    "$equals(-2.718, $about('2.718'))",
    "await $throws(async () => 1, 'ERR_ND_SHAPE')",
    'const x = 1; // => 1',
  ])('%s', (code) => expect(runExample(code)).rejects.toThrow());
});
