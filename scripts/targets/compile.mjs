// Configures and compiles the addon for one target, incrementally.
// STRIDEWISE_QUICK=1 leaves out AVX-512, and the build folder remembers that until it is 0.
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { runTool } from '../support/project.mjs';
import { pinnedOpenBlas } from './libraries.mjs';
import { compilerSettings } from './toolchains.mjs';

/** @typedef {import('./targets.mjs').Target} Target */

export const isPacking = ['pack', 'publish'].includes(process.env.npm_command ?? '');

/**
 * @param {Target} target
 * @param {string} verb
 * @param {string[]} args
 */
function cmakeJs(target, verb, ...args) {
  // On Windows cmake-js would choose Visual Studio, which cannot compile the kernels.
  const generator = process.platform === 'win32' ? ['--generator=Ninja'] : [];
  const common = [`--out=${path.join(target.root, 'build')}`, '--log-level=error', ...generator];
  // Unless it is given both, cmake-js wants a g++ on the PATH.
  const compiler = compilerSettings(target).CMAKE_CXX_COMPILER;
  if (compiler) common.push(`--cc=${compiler}`, `--cxx=${compiler}`);
  runTool('cmake-js/bin/cmake-js', [verb, ...common, ...args]);
}

/**
 * @param {Target} target
 * @param {string} name
 * @returns {string | undefined} A variable in CMake's cache.
 */
export function configured(target, name) {
  const cache = path.join(target.root, 'build/CMakeCache.txt');
  const text = existsSync(cache) ? readFileSync(cache, 'utf8') : '';
  return new RegExp(`^${name}:\\w+=(.*)`, 'm').exec(text)?.[1];
}

/** @param {Target} target */
export function configure(target) {
  // cmakeJs passes the compiler.
  const { CMAKE_CXX_COMPILER: compiler = 'default', ...settings } = compilerSettings(target);
  // Given another compiler, CMake starts afresh and loses the variables on its command line.
  if (configured(target, 'STRIDEWISE_COMPILER') !== compiler) {
    for (const name of ['CMakeCache.txt', 'CMakeFiles']) {
      rmSync(path.join(target.root, 'build', name), { recursive: true, force: true });
    }
  }
  const quick = isPacking ? '0' : process.env.STRIDEWISE_QUICK;
  const variables = Object.entries({
    ...settings,
    ...(quick && { STRIDEWISE_QUICK: quick }),
    STRIDEWISE_COMPILER: compiler,
    PINNED_OPENBLAS: pinnedOpenBlas(target),
  });
  cmakeJs(target, 'configure', ...variables.map(([name, value]) => `--CD${name}=${value}`));
}

/** @param {Target} target */
export function compile(target) {
  const linkedAt = () => statSync(target.addon, { throwIfNoEntry: false })?.mtimeMs;
  const before = linkedAt();
  configure(target);
  cmakeJs(target, 'build');
  // The prebuild was made from the binary that has just been replaced.
  if (linkedAt() !== before) rmSync(target.prebuild, { force: true });
}
