// Builds other platforms' prebuilds and runs the tests on them, under qemu and wine.
//
//     npm run test:platforms -- [--platform NAME]... [--no-build] [-- jest arguments]
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { fromRoot, run } from './support/project.mjs';
import { EMULATORS } from './targets/emulators.mjs';
import { targetNamed } from './targets/targets.mjs';

const NODE_VERSION = '22.24.0';
const TESTED = ['dist', 'docs', 'examples', 'lib', 'prebuilds', 'scripts', 'test', 'types'];
const MANIFESTS = [
  'tsconfig.json',
  'tsconfig.build.json',
  'package.json',
  'package-lock.json',
  'jest.config.mjs',
  'README.md',
];

const { values, positionals } = parseArgs({
  options: { platform: { type: 'string', multiple: true }, 'no-build': { type: 'boolean' } },
  allowPositionals: true,
});

/**
 * A copy of the project with no build folder, and with the target's own development tools.
 * @param {string} folder
 * @param {import('./targets/emulators.mjs').Emulator} emulator
 */
function stage(folder, emulator) {
  const project = path.join(folder, 'project');
  for (const name of [...TESTED, ...MANIFESTS]) {
    fs.rmSync(path.join(project, name), { recursive: true, force: true });
    fs.cpSync(fromRoot(name), path.join(project, name), { recursive: true });
  }
  const { platform, arch } = targetNamed(emulator.target);
  const options = ['--ignore-scripts', '--no-audit', '--no-save', '--loglevel=error'];
  run('npm', ['install', ...options, `--os=${platform}`, `--cpu=${arch}`], { cwd: project });
  // npm refuses another platform's package unless it is forced.
  const node = `${emulator.nodePackage}@${NODE_VERSION}`;
  run('npm', ['install', ...options, '--force', `--prefix=${folder}`, node]);
  return project;
}

/** @param {string} name */
function testPlatform(name) {
  const emulator = EMULATORS[name];
  assert.ok(emulator, `${name} is not one of ${Object.keys(EMULATORS).join(', ')}`);
  if (!values['no-build'])
    run(process.execPath, ['scripts/prebuild.mjs', '--target', emulator.target]);
  // Not in the checkout, where Biome would follow wine's link to the root of the file system.
  const folder = path.join(tmpdir(), 'stridewise-platforms', name);
  const cwd = stage(folder, emulator);
  const { node, env } = emulator.prepare(
    folder,
    path.join(folder, 'node_modules', emulator.nodePackage),
  );

  // The type checker runs no native code. Node under wine can write to a file, but not to a pipe.
  const jest = ['--runInBand', '--testPathIgnorePatterns', 'test/types/', '--testTimeout=1800000'];
  const log = path.join(folder, 'test.log');
  console.log(`Testing ${name}; the output is in ${log}`);
  const output = fs.openSync(log, 'w');
  const [program = '', ...args] = [...node, 'scripts/test.mjs', ...positionals, ...jest];
  run(program, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', output, output] });

  const summary = fs.readFileSync(log, 'utf8').match(/^(SIMD level|Tests):.*/gm) ?? [];
  console.log(summary.join('\n'));
  assert.match(summary.at(-2) ?? '', new RegExp(`^SIMD level: ${emulator.simd}`));
}

run(process.execPath, ['scripts/build-js.mjs']);
for (const name of values.platform ?? Object.keys(EMULATORS)) testPlatform(name);
