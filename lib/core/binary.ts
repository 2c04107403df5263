// Finds and loads the native binary, whether this code runs from the package or from a bundle.

import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import './traced-files.js';
import { addonsForbidden, glibcVersion, loadError } from './load-error.js';

/** The paths that were tried, each with what became of it. */
type Attempts = Map<string, string>;

/**
 * In `__dirname`, Turbopack writes /ROOT in place of the project's root. This finds the real root,
 * which is the working folder or one above it.
 */
function withRealRoot(folder: string): string {
  const [, fromRoot] = /^[\\/]ROOT[\\/](.+)/.exec(folder) ?? [];
  if (fromRoot === undefined) return folder;
  for (let root = process.cwd(); ; root = dirname(root)) {
    if (existsSync(join(root, fromRoot, '..'))) return join(root, fromRoot);
    if (root === dirname(root)) return folder;
  }
}

// A bundle that is an ES module has a `require` but no `__dirname`.
const here =
  typeof __dirname === 'string'
    ? withRealRoot(__dirname)
    : (require.resolve.paths('.')?.[0] ?? '.');

// A bundler would rewrite a plain `require`, and try to put the binary in the bundle.
const requireAtRunTime = createRequire(resolve(here, 'index.js'));

function installedPackage(): string | undefined {
  try {
    return dirname(requireAtRunTime.resolve('stridewise/package.json'));
  } catch {
    return undefined;
  }
}

/** The folders that may hold `build` or `prebuilds`. Only a bundle has more than one. */
function* roots(attempts: Attempts): Generator<string> {
  const chosen = process.env.STRIDEWISE_PREBUILD;
  const first = chosen ? resolve(chosen) : resolve(here, '..');
  yield first;
  const installed = installedPackage();
  if (chosen || installed === first) return;

  yield here;
  if (installed === undefined) return;
  const { version } = requireAtRunTime(join(installed, 'package.json'));
  if (version === STRIDEWISE_VERSION) yield installed;
  else attempts.set(installed, `is version ${version}, but ${STRIDEWISE_VERSION} was bundled`);
}

/** The C library of this process, or undefined if /proc cannot be read. */
function runningLibc(): string | undefined {
  try {
    return readFileSync('/proc/self/maps', 'utf8').includes('/ld-musl-') ? 'musl' : 'glibc';
  } catch (error) {
    // Node's permission model hides /proc. A diagnostic report has the answer too, but is slower.
    if ((error as NodeJS.ErrnoException).code !== 'ERR_ACCESS_DENIED') return undefined;
    return glibcVersion() === undefined ? 'musl' : 'glibc';
  }
}

function choiceOfNodeGypBuild(root: string): string | undefined {
  try {
    // The package's main file lacks `path` in a runtime that has `require.addon`.
    return require('node-gyp-build/node-gyp-build.js').path(root);
  } catch {
    return undefined;
  }
}

function isPresent(path: string): boolean {
  try {
    return existsSync(path);
  } catch {
    // Node's permission model forbids even asking.
    return false;
  }
}

/**
 * The files to try, in order. The usual one comes first, which spares loading node-gyp-build. That
 * package's choice can be wrong: it accepts a binary of any name, trusts `npm_config_arch` over the
 * running process, and assumes that Alpine means musl. So it is checked, and followed by the paths
 * that suit this process.
 */
function* candidates(root: string, libc: string | undefined): Generator<string> {
  const name = libc ? `stridewise.${libc}.node` : 'stridewise.node';
  const prebuilt = join(root, 'prebuilds', `${process.platform}-${process.arch}`, name);
  const built = join(root, 'build', 'Release', 'stridewise.node');
  const mayBeBuilt = !process.env.PREBUILDS_ONLY;
  const usual = mayBeBuilt && isPresent(join(root, 'build')) ? built : prebuilt;
  if (isPresent(usual)) yield usual;

  const choice = choiceOfNodeGypBuild(root) ?? '';
  const [isOurs, tag] = /^stridewise\.(?:(glibc|musl)\.)?node$/.exec(basename(choice)) ?? [];
  // Loading a second C library into a process can crash it.
  if (isOurs && (!tag || !libc || tag === libc)) yield choice;

  if (mayBeBuilt) yield built;
  yield prebuilt;
}

/** The exports of the first binary that loads. */
export function loadBinary(): unknown {
  const libc = process.platform === 'linux' ? runningLibc() : undefined;
  const attempts: Attempts = new Map();
  for (const root of roots(attempts)) {
    for (const file of candidates(root, libc)) {
      if (attempts.has(file)) continue;
      try {
        return requireAtRunTime(file);
      } catch (error) {
        const { code, message } = error as NodeJS.ErrnoException;
        if (code === 'ERR_DLOPEN_DISABLED') throw addonsForbidden();
        // Node reports a file that it may not read as missing.
        const isDenied = process.permission?.has('fs.read', file) === false;
        if (isDenied) attempts.set(file, 'not allowed by --allow-fs-read');
        else attempts.set(file, code === 'MODULE_NOT_FOUND' ? 'not found' : message);
      }
    }
  }
  throw loadError(attempts, { libc, isBundled: installedPackage() !== resolve(here, '..') });
}
