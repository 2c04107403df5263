// Each kind is given once in a process, so every case has a process of its own.

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

const SCENARIO = join(__dirname, 'scenarios', 'warnings.mjs');
const [ON_WRITE, EXPOSED] = ['WARN_ND_COPY_ON_WRITE', 'WARN_ND_EXPOSED_INPUT'];

function stderrOf(actions: string[], flags: string[] = [], env: NodeJS.ProcessEnv = {}): string {
  const { status, stderr } = spawnSync(process.execPath, [...flags, SCENARIO, ...actions], {
    encoding: 'utf8',
    env: { ...process.env, NODE_NO_WARNINGS: undefined, ...env },
    timeout: 150_000,
  });
  if (status !== 0) throw new Error(stderr);
  return stderr;
}

const codesIn = (stderr: string): string[] => stderr.match(/WARN_ND_\w+(?=])/g) ?? [];

test.each([
  ['write', ON_WRITE, /StridewiseWarning: set: copied 32 MiB .* await .*nd\.slice\(0, count\)/],
  ['largeWrite', ON_WRITE, /set: copied 64 MiB/],
  ['writeBesideSave', ON_WRITE, /set: copied 32 MiB/],
  ['offloadOfExposed', EXPOSED, /offload: copied 32 MiB .* copy\(\) .* toTypedArray\(\)/],
  ['asyncOfExposed', EXPOSED, /compile: copied 32 MiB/],
  ['dataBesideJob', EXPOSED, /data: copied 32 MiB/],
])("%s warns once, and the trace reaches the user's code", (action, code, message) => {
  const stderr = stderrOf([action], ['--trace-warnings']);
  expect(codesIn(stderr)).toEqual([code]);
  expect(stderr).toMatch(message);
  expect(stderr).toContain('warnings.mjs');
});

test('the mends that the warnings name work', () => {
  const mends = ['mendByAwaiting', 'mendBySlicing', 'mendByCopying', 'mendByToTypedArray'];
  expect(stderrOf(mends)).toBe('');
});

test('small copies, those of deferral, and calls that are no jobs say nothing', () => {
  const small = ['small', 'smallPartOfExposed', 'overwrite'];
  expect(stderrOf([...small, 'deferral', 'deferralBesideJob', 'compileOfExposed'])).toBe('');
});

test.each<[string[], NodeJS.ProcessEnv, string[]]>([
  [[], {}, [ON_WRITE, EXPOSED]],
  [[`--disable-warning=${ON_WRITE}`], {}, [EXPOSED]],
  [['--disable-warning=StridewiseWarning'], {}, []],
  [['--no-warnings'], {}, []],
  [[], { NODE_NO_WARNINGS: '1' }, []],
])('with %j and %j, Node prints %j', (flags, env, codes) => {
  expect(codesIn(stderrOf(['write', 'asyncOfExposed'], flags, env))).toEqual(codes);
});
