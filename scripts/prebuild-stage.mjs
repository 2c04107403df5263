// Stands in for node-gyp under prebuildify: puts the addon, and on Linux its OpenMP runtime, into
// build/Release of the working directory.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { addonFile } from './support/project.mjs';

const staged = 'build/Release/stridewise.node';

/**
 * Copies an ELF file, replacing a library's name in its string table with one of the same length.
 * @param {string} source
 * @param {string} target
 * @param {string} name
 * @param {string} newName
 */
function copyRenaming(source, target, name, newName) {
  const bytes = readFileSync(source, 'latin1');
  if (!bytes.includes(`\0${name}\0`)) throw new Error(`${source} does not name ${name}`);
  writeFileSync(target, bytes.replaceAll(`\0${name}\0`, `\0${newName}\0`), 'latin1');
}

// Under its usual name, the loader would share the runtime, and its settings, with any other addon.
function stageWithOpenMp() {
  const libraries = execFileSync('ldd', [addonFile], { encoding: 'utf8' });
  const [, name, file] = /(libg?omp\.so\S*) => (.+) \(/.exec(libraries) ?? [];
  if (!name || !file) throw new Error(`The addon links no OpenMP runtime:\n${libraries}`);
  const privateName = name.replace('lib', 'sw-');
  copyRenaming(file, `build/Release/${privateName}`, name, privateName);
  copyRenaming(addonFile, staged, name, privateName);
}

mkdirSync('build/Release', { recursive: true });
if (process.platform === 'linux') stageWithOpenMp();
else copyFileSync(addonFile, staged);
