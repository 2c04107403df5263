// The compiler of each target. Linux's is pinned, with the headers and libraries of glibc 2.28, so
// that a binary built on any machine runs on old ones.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { condaInstall } from './conda.mjs';

/** @typedef {import('./targets.mjs').Target} Target */

export const GCC_VERSION = '14.3.0';
export const MINGW = 'x86_64-w64-mingw32-';

/** @type {Record<string, { subdir: string, processor: string }>} */
const PINNED = {
  'linux-x64': { subdir: 'linux-64', processor: 'x86_64' },
  'linux-arm64': { subdir: 'linux-aarch64', processor: 'aarch64' },
};

/** @param {Target} target */
export const toolchainFolder = (target) => path.join(target.deps, '../toolchains', target.name);

/** @param {Target} target */
export function installToolchain(target) {
  const subdir = PINNED[target.name]?.subdir;
  if (!subdir) return;
  condaInstall(toolchainFolder(target), [
    `gxx_impl_${subdir}=${GCC_VERSION}`,
    `sysroot_${subdir}=2.28`,
  ]);
}

/**
 * @param {Target} target
 * @returns {string} What goes before `g++` or `strip`; nothing for the system's own tools.
 */
export function toolPrefix(target) {
  if (target.platform === 'win32') return target.isHost ? '' : MINGW;
  const triple = `${PINNED[target.name]?.processor}-conda-linux-gnu-`;
  const prefix = path.join(toolchainFolder(target), 'bin', triple);
  return existsSync(`${prefix}g++`) ? prefix : '';
}

/**
 * @param {Target} target
 * @returns {Record<string, string>} CMake's variables. For the host, CXX overrides the compiler.
 */
export function compilerSettings(target) {
  const prefix = toolPrefix(target);
  if (target.isHost) {
    const compiler = process.env.CXX || (prefix && `${prefix}g++`);
    return compiler ? { CMAKE_CXX_COMPILER: compiler } : {};
  }
  if (!prefix || process.platform !== 'linux') {
    throw new Error(
      `${target.name} cannot be built on this machine: build it on its own platform.`,
    );
  }
  const isWindows = target.platform === 'win32';
  return {
    CMAKE_SYSTEM_NAME: isWindows ? 'Windows' : 'Linux',
    CMAKE_SYSTEM_PROCESSOR: PINNED[target.name]?.processor ?? 'x86_64',
    CMAKE_CXX_COMPILER: `${prefix}g++${isWindows ? '-posix' : ''}`,
  };
}
