// The platforms that get a prebuilt binary, and where the files of each one go.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { fromRoot } from '../support/project.mjs';

/**
 * @typedef {object} Target
 * @property {string} name
 * @property {string} platform
 * @property {string} arch
 * @property {'glibc' | 'musl' | undefined} libc
 * @property {boolean} isHost
 * @property {string} deps The folder of its pinned compiler, OpenBLAS and licences.
 * @property {string} root It is built in `<root>/build`, so STRIDEWISE_PREBUILD can name this.
 * @property {string} addon The binary, as linked.
 * @property {string} prebuild The binary, as shipped.
 */

const NAMES = [
  'linux-x64',
  'linux-arm64',
  'linux-x64-musl',
  'win32-x64',
  'darwin-arm64',
  'darwin-x64',
];

function hostName() {
  const name = `${process.platform}-${process.arch}`;
  if (process.platform !== 'linux') return name;
  const { header } = /** @type {{ header: Record<string, string> }} */ (process.report.getReport());
  return header.glibcVersionRuntime ? name : `${name}-musl`;
}

/**
 * @param {string} name
 * @returns {Target}
 */
export function targetNamed(name) {
  const isHost = name === hostName();
  if (!isHost && !NAMES.includes(name)) {
    throw new Error(`There is no target "${name}". Choose from ${NAMES.join(', ')}.`);
  }
  const [platform = '', arch = '', musl] = name.split('-');
  const libc = platform !== 'linux' ? undefined : musl ? 'musl' : 'glibc';
  const root = isHost ? fromRoot() : fromRoot('build', name);
  const file = libc ? `stridewise.${libc}.node` : 'stridewise.node';
  return {
    name,
    platform,
    arch,
    libc,
    isHost,
    deps: fromRoot('.deps', name),
    root,
    addon: path.join(root, 'build/Release/stridewise.node'),
    prebuild: fromRoot('prebuilds', `${platform}-${arch}`, file),
  };
}

export const host = targetNamed(hostName());

/** @returns {Target[]} Those named by `--target`, which may be repeated; none if it is absent. */
export function targetsFromArguments() {
  const { values } = parseArgs({ options: { target: { type: 'string', multiple: true } } });
  return (values.target ?? []).map(targetNamed);
}
