import { chmodSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as nd from 'stridewise';
import { useFolder } from '../support';
import { runScenario } from '../support/child';

const ROOT = join(__dirname, '..', '..');
// In a checkout whose node_modules is a link, the dependencies lie elsewhere.
const MODULES = realpathSync(join(ROOT, 'node_modules'));
const READABLE = MODULES.startsWith(ROOT) ? [ROOT] : [ROOT, MODULES];
const FLAG = process.allowedNodeEnvironmentFlags.has('--permission')
  ? '--permission'
  : '--experimental-permission';
const inFolder = useFolder();

function runWith(flags: string[], args: string[] = [], env: Record<string, string> = {}) {
  const readable = READABLE.map((path) => `--allow-fs-read=${path}`);
  const options = ['--no-warnings', FLAG, ...readable, ...flags].map((flag) =>
    JSON.stringify(flag),
  );
  return runScenario<{ code: string; message: string }>(
    join(__dirname, 'scenarios', 'permission.mjs'),
    { args, env: { NODE_OPTIONS: options.join(' '), ...env } },
  );
}

test('the package loads, and saves wherever it may write', () => {
  const [open, writeOnly, closed] = ['open', 'write-only', 'closed'].map((name) => {
    mkdirSync(inFolder(name));
    return realpathSync(inFolder(name));
  });
  const [shared, loneFile] = [join(open, 'shared.npy'), join(closed, 'lone.npy')];
  nd.saveSync(shared, [0]);
  chmodSync(shared, 0o666);
  const writable = [open, writeOnly, loneFile].map((path) => `--allow-fs-write=${path}`);
  const flags = ['--allow-addons', `--allow-fs-read=${open}`, ...writable];
  expect(runWith(flags, [open, writeOnly, closed, loneFile])).toEqual({
    loaded: [1, 2, 1, 2, 1, 2, 3, 4],
    mode: 0o666,
    aborted: ['AbortError', 'AbortError'],
    closed: 'ERR_ACCESS_DENIED',
  });
  for (const file of [join(writeOnly, 'x.npy'), loneFile]) {
    expect(nd.arrayEqual(nd.loadSync(file, { format: 'npy' }), nd.arange(2e6))).toBe(true);
    expect(readdirSync(dirname(file))).toHaveLength(1);
  }
});

test('without --allow-addons, the error names that flag', () => {
  expect(runWith([])).toEqual({
    code: 'ERR_ND_LOAD',
    message: expect.stringMatching(/start Node with --allow-addons$/),
  });
});

test('a binary that may not be read is not called missing', () => {
  const { code, message } = runWith(['--allow-addons'], [], { STRIDEWISE_PREBUILD: inFolder() });
  expect(code).toBe('ERR_ND_LOAD');
  expect(message).toContain('not allowed by --allow-fs-read');
  expect(message).not.toContain('not found');
});
