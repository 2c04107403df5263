// Unpacks packages of Debian 13 into a folder, from the mirror that this machine uses, without
// installing them. A stable release keeps its upstream versions, so the release is the pin.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { run } from '../support/project.mjs';

const RELEASE = 'trixie';

/** @returns {string | undefined} Nothing on other systems, or before `apt-get update`. */
export function findDebianMirror() {
  const query = ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian'];
  return spawnSync('apt-get', query, { encoding: 'utf8' }).stdout?.split('\n')[0] || undefined;
}

/**
 * @param {string} folder
 * @param {string} kind The start of a line of sources.list.
 * @param {string[]} command
 * @returns {string[]} The files in the folder afterwards.
 */
function download(folder, kind, ...command) {
  const mirror = findDebianMirror();
  if (!mirror) throw new Error('This target is built on Debian, after `apt-get update`.');
  const state = path.join(folder, 'apt');
  mkdirSync(path.join(state, 'lists/partial'), { recursive: true });
  writeFileSync(path.join(state, 'sources.list'), `${kind} ${mirror} ${RELEASE} main\n`);
  const options = [
    `Dir::Etc::SourceList=${path.join(state, 'sources.list')}`,
    'Dir::Etc::SourceParts=/dev/null',
    `Dir::State::Lists=${path.join(state, 'lists')}`,
    `Dir::Cache=${state}`,
    'APT::Architectures::=arm64',
    'APT::Sandbox::User=root',
  ].flatMap((option) => ['-o', option]);
  run('apt-get', ['-qq', ...options, 'update']);
  run('apt-get', ['-qq', ...options, ...command], { cwd: folder });
  return readdirSync(folder);
}

/**
 * @param {string} folder
 * @param {string[]} names
 */
export function unpackArm64Packages(folder, ...names) {
  const packages = names.map((name) => `${name}:arm64`);
  for (const file of download(folder, 'deb [arch=arm64]', 'download', ...packages)) {
    if (file.endsWith('.deb')) execFileSync('dpkg-deb', ['-x', file, '.'], { cwd: folder });
  }
}

/**
 * Unpacks each package's upstream source, without Debian's patches, into `<folder>/<name>`.
 * @param {string} folder
 * @param {string[]} names
 */
export function unpackSources(folder, ...names) {
  const files = download(folder, 'deb-src', 'source', '--download-only', ...names);
  for (const name of names) {
    const archive = files.find((file) => file.startsWith(name) && file.includes('.orig.tar.'));
    mkdirSync(path.join(folder, name), { recursive: true });
    run('tar', ['-xf', `${archive}`, '--strip-components=1', '-C', name], { cwd: folder });
  }
}
