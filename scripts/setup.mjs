// Installs the pinned native dependencies from conda-forge into .deps, where CMake looks first.
// With STRIDEWISE_DEPS naming another checkout's .deps, links to that instead.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fromRoot, run } from './support/project.mjs';

const PACKAGES = ['libhwy=1.4.0'];

const local = fromRoot('.deps');
const prefix = path.resolve(process.env.STRIDEWISE_DEPS || local);
const stamp = path.join(prefix, 'stridewise-packages.txt');
const wanted = `${PACKAGES.join('\n')}\n`;

function install() {
  const conda = ['micromamba', 'mamba', 'conda'].find(
    (name) => spawnSync(name, ['--version']).status === 0,
  );
  if (!conda) {
    console.warn('No micromamba, mamba or conda on the PATH: CMake will look for Highway itself.');
    return;
  }
  const verb = existsSync(path.join(prefix, 'conda-meta')) ? 'install' : 'create';
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  run(conda, [verb, '--yes', '--quiet', '--no-deps', '--prefix', prefix, ...channel, ...PACKAGES]);
  writeFileSync(stamp, wanted);
}

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) install();

// A link keeps the compiler's command lines the same in every checkout, which ccache needs.
if (prefix !== local && !existsSync(local)) symlinkSync(prefix, local, 'junction');
