/** Finds a Python with the peers in it, creating one if need be. */

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findConda } from '../../scripts/targets/conda.mjs';

const PREFIX = fileURLToPath(new URL('../.python', import.meta.url));
/** Written last, so that an interrupted or outdated installation is not taken for a whole one. */
const STAMP = join(PREFIX, 'complete');
const PACKAGES = [
  'numpy',
  'scipy',
  'ml_dtypes',
  'pytorch-cpu',
  'jax',
  'jaxlib=*=cpu*',
  'faiss-cpu',
  'torchvision=*=cpu*',
  'py-opencv',
  'libopencv=*=headless*',
  'onnx',
  'onnxruntime=*=*cpu',
];

/** @returns {string} */
export function findPython() {
  if (process.env.STRIDEWISE_PYTHON) return process.env.STRIDEWISE_PYTHON;
  if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== PACKAGES.join()) createEnvironment();
  return join(PREFIX, process.platform === 'win32' ? 'python.exe' : 'bin/python');
}

/** @returns {void} */
function createEnvironment() {
  const tool = findConda();
  if (tool === undefined) {
    throw new Error(
      `install micromamba, mamba or conda, or set STRIDEWISE_PYTHON to a Python that has ${PACKAGES.join(', ')}`,
    );
  }
  console.error(`Installing ${PACKAGES.join(', ')} into ${PREFIX}, once.`);
  const args = ['create', '-y', '-p', PREFIX, '--override-channels', '-c', 'conda-forge'];
  // Progress goes to stderr, since stdout may be on its way into a document.
  const { status } = spawnSync(tool, [...args, ...PACKAGES], { stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`${tool} could not create ${PREFIX}`);
  writeFileSync(STAMP, PACKAGES.join());
}
