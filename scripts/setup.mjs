// Installs the pinned native dependencies into .deps, where CMake looks first: this machine's, or
// those of each `--target`. With STRIDEWISE_DEPS naming another checkout's .deps, links to that.
import { existsSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { fromRoot } from './support/project.mjs';
import { findConda } from './targets/conda.mjs';
import { findDebianMirror } from './targets/debian.mjs';
import { installHighway, installPinned } from './targets/libraries.mjs';
import { host, targetsFromArguments } from './targets/targets.mjs';

// A link keeps the compiler's command lines the same in every checkout, which ccache needs.
if (process.env.STRIDEWISE_DEPS && !existsSync(fromRoot('.deps'))) {
  symlinkSync(path.resolve(process.env.STRIDEWISE_DEPS), fromRoot('.deps'), 'junction');
}

const hostHasPins = () =>
  host.platform === 'darwin' ||
  host.name.startsWith('linux-x64') ||
  (host.name === 'linux-arm64' && findDebianMirror() !== undefined);

const named = targetsFromArguments();
if (named.length === 0 && !findConda()) {
  console.warn('No micromamba, mamba or conda on the PATH: CMake will search the system.');
} else {
  for (const target of named.length > 0 ? named : [host]) {
    installHighway(target);
    if (named.length > 0 || hostHasPins()) await installPinned(target);
  }
}
