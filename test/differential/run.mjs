// Compares stridewise with live NumPy on random cases. `--help` lists the options.
import { fileURLToPath } from 'node:url';
import { findPython } from '../../bench/harness/python.mjs';
import { run } from '../../scripts/support/project.mjs';

/** @type {(relative: string) => string} */
const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const env = {
  ...process.env,
  PYTHONPATH: pathOf('..'),
  STRIDEWISE_NODE: process.execPath,
};
const args = ['-B', pathOf('main.py'), ...process.argv.slice(2)];
run(findPython(), args, { env });
