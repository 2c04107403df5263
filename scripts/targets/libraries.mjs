// Installs what a target's binary is made of, and gathers the licences that must ship with it.
import * as fs from 'node:fs';
import path from 'node:path';
import { fromRoot, run } from '../support/project.mjs';
import { condaInstall, condaLicences } from './conda.mjs';
import { unpackArm64Packages } from './debian.mjs';
import { calledRoutines, compileOpenBlasForWindows } from './openblas-windows.mjs';
import { installToolchain, toolPrefix } from './toolchains.mjs';

/** @typedef {import('./targets.mjs').Target} Target */

const HIGHWAY = 'libhwy=1.4.0';
const OPENBLAS = 'openblas=0.3.32=openmp*';
const LIBOMP = 'llvm-openmp=22.1.0';

/**
 * Writes nothing if a text is missing, which stops a release but not a local build.
 * @param {Target} target
 * @param {string} name
 * @param {() => string[]} findTexts Not called again, since conda's cache may have been emptied.
 */
function keepLicence(target, name, findTexts) {
  const file = path.join(target.deps, 'licences', `${name}.txt`);
  if (fs.existsSync(file)) return;
  const texts = findTexts();
  if (texts.length === 0 || !texts.every((text) => fs.existsSync(text))) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, texts.map((text) => fs.readFileSync(text, 'utf8')).join('\n\n'));
}

/**
 * @param {Target} target
 * @param {string} name
 * @param {string} pin
 */
function installFromConda(target, name, pin) {
  condaInstall(fromRoot('.deps'), [pin], '--no-deps');
  keepLicence(target, name, () => condaLicences(fromRoot('.deps'), pin));
}

/** @param {Target} target */
function keepGccLicence(target) {
  keepLicence(target, 'gcc', () => {
    const prefix = path.join(target.deps, 'gcc-licence');
    condaInstall(prefix, ['libgomp=15.2.0'], '--no-deps');
    const exception = 'share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION.gomp_copy';
    return [path.join(prefix, exception), '/usr/share/common-licenses/GPL-3'];
  });
}

/** @param {Target} target */
export const pinnedOpenBlas = (target) =>
  path.join(
    target.name.startsWith('linux-x64') ? fromRoot('.deps') : target.deps,
    'lib/libopenblas.a',
  );

/** @param {Target} target */
function installArm64OpenBlas(target) {
  const archive = pinnedOpenBlas(target);
  if (fs.existsSync(archive)) return;
  const folder = path.join(target.deps, 'source');
  const names = ['libopenblas-openmp-dev', 'liblapack3'];
  unpackArm64Packages(folder, ...names);
  keepLicence(target, 'openblas', () =>
    names.map((name) => path.join(folder, 'usr/share/doc', name, 'copyright')),
  );
  // glibc 2.28 has these only under their older names.
  const renames = ['strtol', 'strtoul', 'sscanf'].map((x) => `--redefine-sym=__isoc23_${x}=${x}`);
  const original = path.join(folder, 'usr/lib/aarch64-linux-gnu/openblas-openmp/libopenblas.a');
  fs.mkdirSync(path.dirname(archive), { recursive: true });
  run(`${toolPrefix(target)}objcopy`, [...renames, original, archive]);
  fs.rmSync(folder, { recursive: true });
}

/** @param {Target} target */
async function installWindowsOpenBlas(target) {
  const record = path.join(target.deps, 'routines.txt');
  const routines = calledRoutines().join('\n');
  if (fs.existsSync(record) && fs.readFileSync(record, 'utf8') === routines) return;
  const { archive, licences } = await compileOpenBlasForWindows(path.join(target.deps, 'source'));
  keepLicence(target, 'openblas', () => licences);
  fs.cpSync(archive, pinnedOpenBlas(target));
  fs.writeFileSync(record, routines);
}

/**
 * @param {Target} target
 * @returns {string[]} The parts of its binary that have a licence of their own.
 */
export function licensedParts({ platform }) {
  if (platform === 'darwin') return ['highway', 'libomp'];
  return ['highway', 'openblas', 'gcc', ...(platform === 'win32' ? ['mingw-w64'] : [])];
}

/** @param {Target} target */
export const installHighway = (target) => installFromConda(target, 'highway', HIGHWAY);

/**
 * All but Highway.
 * @param {Target} target
 */
export async function installPinned(target) {
  if (target.platform === 'darwin') return installFromConda(target, 'libomp', LIBOMP);
  installToolchain(target);
  keepGccLicence(target);
  if (target.platform === 'win32') {
    keepLicence(target, 'mingw-w64', () => ['/usr/share/doc/mingw-w64-common/copyright']);
    await installWindowsOpenBlas(target);
  } else if (target.arch === 'arm64') {
    installArm64OpenBlas(target);
  } else {
    installFromConda(target, 'openblas', OPENBLAS);
  }
}
