// Packs the Electron example into a real asar archive, and runs it on a stand-in for Electron.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import asar from '@electron/asar';
import { fromRoot } from '../../../scripts/support/project.mjs';
import { work } from '../projects.mjs';

const PREBUILDS = path.join('node_modules', 'stridewise', 'prebuilds');

/**
 * @param {string} app
 * @param {import('@electron/asar').CreateOptions} options
 */
async function packAndRun(app, options) {
  const resources = fs.mkdtempSync(path.join(work, 'resources-'));
  const archive = path.join(resources, 'archive.asar');
  await asar.createPackageWithOptions(app, archive, options);

  // Electron shows the archive to JavaScript as a folder. The system's loader cannot read from it,
  // so here the binaries in that folder are empty.
  const view = path.join(resources, 'app.asar');
  asar.extractAll(archive, view);
  const prebuilds = path.join(view, PREBUILDS);
  for (const name of fs.readdirSync(prebuilds, { recursive: true, encoding: 'utf8' })) {
    const file = path.join(prebuilds, name);
    if (fs.statSync(file).isFile()) fs.truncateSync(file);
  }

  const args = [fromRoot('test/package/electron/host.cjs'), resources, '--check'];
  return spawnSync(process.execPath, args, { encoding: 'utf8', env: { PATH: '' } });
}

/** @param {string} project One with the package installed. */
export async function checkAsar(project) {
  const app = path.join(work, 'electron');
  const filter = (/** @type {string} */ file) => !/electron[\\/](node_modules|dist)$/.test(file);
  fs.cpSync(fromRoot('examples/electron'), app, { recursive: true, filter });
  const modules = path.join(project, 'node_modules');
  fs.cpSync(modules, path.join(app, 'node_modules'), { recursive: true, verbatimSymlinks: true });

  const { build } = JSON.parse(fs.readFileSync(path.join(app, 'package.json'), 'utf8'));
  const whole = await packAndRun(app, { unpackDir: path.dirname(build.asarUnpack[0]) });
  assert.equal(whole.status, 0, whole.stderr);
  assert.match(whole.stdout, /^Radius 16, by stridewise /);

  // What packagers do unless told otherwise. Only Windows has no OpenMP runtime beside the addon.
  if (process.platform === 'win32') return;
  const partial = await packAndRun(app, { unpack: '*.node' });
  assert.equal(partial.status, 1);
  assert.match(partial.stderr, /omp[\s\S]*The whole prebuilds folder must be unpacked/);
}
