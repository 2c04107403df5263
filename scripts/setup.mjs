// Installs the pinned native dependencies from conda-forge into .deps, where CMake looks first.
// With STRIDEWISE_DEPS naming another checkout's .deps, links to that instead.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { fromRoot, run } from './support/project.mjs';

const PACKAGES = ['libhwy=1.4.0', 'openblas=0.3.34=openmp*'];

const local = fromRoot('.deps');
const prefix = path.resolve(process.env.STRIDEWISE_DEPS || local);
const records = path.join(prefix, 'conda-meta');

/** @param {string} pin Its record is named `<name>-<version>-<build>.json`. */
function isInstalled(pin) {
  const [name, version, build = ''] = pin.replace('*', '').split('=');
  const start = `${name}-${version}-${build}`;
  return existsSync(records) && readdirSync(records).some((file) => file.startsWith(start));
}

function install() {
  const conda = ['micromamba', 'mamba', 'conda'].find(
    (name) => spawnSync(name, ['--version']).status === 0,
  );
  if (!conda) {
    console.warn('No micromamba, mamba or conda on the PATH: CMake will search the system.');
    return;
  }
  const verb = existsSync(records) ? 'install' : 'create';
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  run(conda, [verb, '--yes', '--quiet', '--no-deps', '--prefix', prefix, ...channel, ...PACKAGES]);
}

if (!PACKAGES.every(isInstalled)) install();

// A link keeps the compiler's command lines the same in every checkout, which ccache needs.
if (prefix !== local && !existsSync(local)) symlinkSync(prefix, local, 'junction');
