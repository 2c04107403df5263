// Installs pinned packages from conda-forge.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { run } from '../support/project.mjs';

export const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda'];

/** @returns {string | undefined} */
export const findConda = () =>
  CONDA_CLIENTS.find((name) => spawnSync(name, ['--version']).status === 0);

/**
 * @param {string} prefix
 * @param {string} pin Its record is named `<name>-<version>-<build>.json`.
 * @returns {string | undefined}
 */
function recordOf(prefix, pin) {
  const [name, version, build = ''] = pin.replace('*', '').split('=');
  const records = path.join(prefix, 'conda-meta');
  const files = existsSync(records) ? readdirSync(records) : [];
  const record = files.find((file) => file.startsWith(`${name}-${version}-${build}`));
  return record && path.join(records, record);
}

/**
 * @param {string} prefix
 * @param {string[]} pins Each is `name=version` or `name=version=build`.
 * @param {string[]} options
 */
export function condaInstall(prefix, pins, ...options) {
  if (pins.every((pin) => recordOf(prefix, pin))) return;
  const verb = existsSync(path.join(prefix, 'conda-meta')) ? 'install' : 'create';
  const common = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  run(findConda() ?? 'micromamba', [verb, ...common, '--prefix', prefix, ...options, ...pins]);
}

/**
 * Conda leaves a package's licences in its cache, at the path in the package's record.
 * @param {string} prefix
 * @param {string} pin
 * @returns {string[]}
 */
export function condaLicences(prefix, pin) {
  const record = JSON.parse(readFileSync(recordOf(prefix, pin) ?? '', 'utf8'));
  const folder = path.join(record.extracted_package_dir, 'info', 'licenses');
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));
}
