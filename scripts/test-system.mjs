// Builds and tests a copy of the project as someone without conda would: with the system's
// compiler, OpenMP and OpenBLAS, and with Highway fetched by CMake.
//
//     npm run test:system [-- jest arguments]
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fromRoot, root, run } from './support/project.mjs';
import { CONDA_CLIENTS } from './targets/conda.mjs';

/** It is kept, so that the next run compiles only what has changed. */
const folder = path.join(tmpdir(), 'stridewise-system');
const project = path.join(folder, 'project');

function copyProject() {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const files = execFileSync('git', listing, { cwd: root, encoding: 'utf8' }).split('\0');
  fs.mkdirSync(project, { recursive: true });
  for (const name of fs.readdirSync(project)) {
    if (name !== 'build') fs.rmSync(path.join(project, name), { recursive: true });
  }
  for (const file of files.filter((name) => name && fs.existsSync(fromRoot(name)))) {
    fs.cpSync(fromRoot(file), path.join(project, file), { preserveTimestamps: true });
  }
  fs.symlinkSync(fromRoot('node_modules'), path.join(project, 'node_modules'));
}

/** @returns {string} A PATH on which every conda client fails. */
function pathWithoutConda() {
  const shims = path.join(folder, 'bin');
  fs.mkdirSync(shims, { recursive: true });
  for (const name of CONDA_CLIENTS) {
    fs.writeFileSync(path.join(shims, name), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  }
  return [shims, process.env.PATH].join(path.delimiter);
}

/**
 * Where the checkout has Highway's headers, a repository of them stands in for the upstream one, so
 * that the check needs no network.
 * @returns {Record<string, string>} Variables that make git fetch from it.
 */
function localHighway() {
  const headers = fromRoot('.deps/include/hwy');
  if (!fs.existsSync(headers)) return {};
  const recipe = fs.readFileSync(fromRoot('cmake/highway.cmake'), 'utf8');
  const [, version = ''] = /set\(highway_version (.+)\)/.exec(recipe) ?? [];
  const [, upstream = ''] = /GIT_REPOSITORY (.+)/.exec(recipe) ?? [];
  const cwd = path.join(folder, `highway-${version}`);
  if (!fs.existsSync(cwd)) {
    fs.cpSync(headers, path.join(cwd, 'hwy'), { recursive: true });
    const author = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];
    const steps = [
      ['init', '-q'],
      ['add', '.'],
      ['commit', '-qm', version],
      ['tag', version],
    ];
    for (const step of steps) run('git', [...author, ...step], { cwd });
  }
  return {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.file://${cwd}.insteadOf`,
    GIT_CONFIG_VALUE_0: upstream,
  };
}

copyProject();
const env = { ...process.env, ...localHighway(), PATH: pathWithoutConda(), STRIDEWISE_DEPS: '' };
const options = { cwd: project, env };
run('npm', ['run', 'build'], options);
const query = ['-p', "require('stridewise').info().blas"];
const blas = execFileSync(process.execPath, query, { ...options, encoding: 'utf8' }).trim();
assert.match(blas, /\(system\)$|^Accelerate$/);
run('npm', ['test', '--', ...process.argv.slice(2)], options);
console.log(`The system's toolchain passed, with ${blas}.`);
