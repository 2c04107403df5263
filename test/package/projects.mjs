// Temporary projects that install the package, and the running of programs in them.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fromRoot, run } from '../../scripts/support/project.mjs';

export const work = fs.realpathSync.native(fs.mkdtempSync(path.join(tmpdir(), 'stridewise-')));
process.on('exit', () => fs.rmSync(work, { recursive: true, maxRetries: 5 }));

/**
 * @param {string} cwd
 * @param {string[]} args
 */
export function npm(cwd, ...args) {
  // Windows cannot start `npm` without a shell.
  const cli = process.env.npm_execpath;
  assert.ok(cli, 'Run this with `npm run test:package`.');
  run(process.execPath, [cli, '--loglevel=error', '--no-audit', '--no-fund', ...args], { cwd });
}

/**
 * Makes a project of the files in app/, and runs `npm install` in it.
 * @param {string} name
 * @param {string[]} args
 */
export function install(name, ...args) {
  const project = path.join(work, name);
  fs.cpSync(fromRoot('test/package/app'), project, { recursive: true });
  fs.writeFileSync(path.join(project, 'package.json'), '{ "private": true }\n');
  npm(project, 'install', ...args);
  return project;
}

/**
 * Runs a script with no compiler, or anything else, on the PATH. It must print "passed", so that an
 * early exit does not count, and then end by itself.
 * @param {string} cwd
 * @param {string[]} args
 * @param {string} [runtime]
 */
export function expectPass(cwd, args, runtime = process.execPath) {
  const env = { PATH: '', HOME: work, TMPDIR: work, TEMP: work, DENO_NO_UPDATE_CHECK: '1' };
  const result = spawnSync(runtime, args, { cwd, env, encoding: 'utf8', timeout: 300_000 });
  const { status, signal, error, stdout, stderr } = result;
  const command = [path.relative(work, runtime).replace(/^\.\..*/, 'node'), ...args].join(' ');
  const report = `${command} ended with ${error ?? signal ?? status}:\n${stdout}${stderr}`;
  assert.ok(status === 0 && /^passed/m.test(stdout), report);
  console.log(`${command}: ${stdout.slice(stdout.indexOf('passed')).trim()}`);
}
