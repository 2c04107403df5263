// The package's lazy parts; see "Loading" in docs/architecture.md.

import '../primitives/from-source';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as source from 'stridewise';

const ENTRY = join(__dirname, '..', '..', 'dist', 'index.js');

/** What a stub could get wrong: being a plain function, its name, and which exports are the same. */
function outline(api: object, prefix = '', seen = new Map<unknown, string>()): string[] {
  return Object.keys(api)
    .sort()
    .flatMap((key) => {
      const value: unknown = Reflect.get(api, key);
      const path = prefix + key;
      if (typeof value === 'object' && value !== null) return outline(value, `${path}.`, seen);
      if (typeof value !== 'function') return `${path} = ${value}`;
      if (!seen.has(value)) seen.set(value, path);
      // A stub is named after its export, and lacks a prefix such as `linalg.`.
      const name = value.name.split('.').at(-1);
      const kind = `${value}`.startsWith('class') ? 'class' : `function ${name}`;
      return `${path}: ${kind} with [${Object.keys(value)}], the same as ${seen.get(value)}`;
    });
}

/** Runs `code` in a new process, with the package as `nd`, and gives the value of that expression. */
function inNewProcess(code: string): unknown {
  const script = `
    const nd = require(${JSON.stringify(ENTRY)});
    const parts = () => Object.keys(require.cache).flatMap((file) => /parts.(\\w+)\\.js$/.exec(file)?.[1] ?? []);
    console.log(JSON.stringify(eval(${JSON.stringify(code)})));`;
  return JSON.parse(execFileSync(process.execPath, ['-e', script], { encoding: 'utf8' }));
}

test('the exports look like those of the source', () => {
  expect(outline(jest.requireActual(ENTRY))).toEqual(outline(source));
});

test('everyday ops load no part', () => {
  const code = `
    const x = nd.arange(6).reshape([2, 3]);
    x.set('0, 1:', nd.where(x.greater(1), x, 0).matmul(x.T).exp().sum(0));
    nd.stack([x, x]).toArray();
    parts()`;
  expect(inNewProcess(code)).toEqual([]);
});

test('a part loads at its first call, even inside a trace', () => {
  const code = `
    const f = nd.compile((x) => nd.fft.fftshift(x));
    const before = parts().includes('fft');
    [before, f(nd.arange(3)), f(nd.arange(1, 4)), parts().includes('fft')]`;
  expect(inNewProcess(code)).toEqual([false, [2, 0, 1], [3, 1, 2], true]);
});

test('a part from another build is refused', () => {
  const code = `
    require(${JSON.stringify(join(ENTRY, '..', 'parts', 'fft.js'))}).build = 'another';
    try { nd.fft.fftfreq(2); } catch (error) { error.code; }`;
  expect(inNewProcess(code)).toBe('ERR_ND_LOAD');
});
