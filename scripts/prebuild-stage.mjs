// Stands in for node-gyp under prebuildify: puts a target's addon and its OpenMP runtime into
// build/Release of the working directory.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { run } from './support/project.mjs';
import { configured } from './targets/compile.mjs';
import { targetNamed } from './targets/targets.mjs';
import { toolPrefix } from './targets/toolchains.mjs';

const target = targetNamed(process.argv[2] ?? '');
const folder = path.resolve('build/Release');
const staged = path.join(folder, 'stridewise.node');
const openMp = configured(target, 'OPENMP_RUNTIME') ?? '';

/**
 * Copies an ELF file, renaming a library and cutting its search path down to its own folder. No
 * string grows, so nothing in the file moves.
 * @param {string} source
 * @param {string} copy
 * @param {string} name
 * @param {string} newName
 */
function copyRelinking(source, copy, name, newName) {
  const bytes = readFileSync(source, 'latin1');
  if (!bytes.includes(`\0${name}\0`)) throw new Error(`${source} does not name ${name}`);
  const relinked = bytes
    .replaceAll(`\0${name}\0`, `\0${newName}\0`)
    .replace(/\0\$ORIGIN[^\0]+/g, (paths) => '\0$ORIGIN'.padEnd(paths.length, '\0'));
  writeFileSync(copy, relinked, 'latin1');
}

// Under its usual name, the loader would share the runtime, and its settings, with any other addon.
function stageForLinux() {
  const [name] = /libg?omp\.so[.\d]*/.exec(readFileSync(target.addon, 'latin1')) ?? [];
  if (!name) throw new Error(`${target.addon} links no OpenMP runtime`);
  const privateName = name.replace('lib', target.libc === 'musl' ? 'sm-' : 'sw-');
  copyRelinking(openMp, path.join(folder, privateName), name, privateName);
  copyRelinking(target.addon, staged, name, privateName);
}

mkdirSync(folder, { recursive: true });
if (target.platform === 'linux') {
  stageForLinux();
} else if (target.platform === 'darwin') {
  // Only the addon is stripped: the runtime is signed as it is.
  run('strip', ['-Sx', '-o', staged, target.addon]);
  copyFileSync(openMp, path.join(folder, 'libomp.dylib'));
} else {
  run(`${toolPrefix(target)}strip`, ['-o', staged, target.addon]);
}
