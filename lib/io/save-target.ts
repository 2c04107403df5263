// The file that a save replaces.

import type { Stats } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { fail, show } from '../core/errors.js';
import { fs, fsCall } from './source.js';
import { step, type Task } from './task.js';

/** Linux follows as many, and then reports a loop. */
const MAX_LINKS = 40;

/** Plain `fs.realpath` looks at every parent folder, which the permission model may deny. */
function realPath(path: string): Task<string> {
  return step(
    () => fs.realpathSync.native(path),
    () => promisify(fs.realpath.native)(path),
  );
}

function* unlessItFails<T>(task: Task<T>): Task<T | undefined> {
  try {
    return yield* task;
  } catch {
    return undefined;
  }
}

/**
 * The one spelling of the file that a plain write to `path` would change or create. It never throws:
 * the calls that follow report a path that cannot be written.
 */
export function* findTarget(path: string, linksLeft = MAX_LINKS): Task<string> {
  const existing = yield* unlessItFails(realPath(path));
  if (existing !== undefined) return existing;
  const folder = (yield* unlessItFails(realPath(dirname(path)))) ?? resolve(dirname(path));
  const link = yield* unlessItFails(fsCall<string>('readlink', path));
  if (link === undefined || linksLeft === 0) return join(folder, basename(path));
  return yield* findTarget(resolve(folder, link), linksLeft - 1);
}

/** The permissions of the file at `path`, if there is one. Throws unless it may be replaced. */
export function* modeToKeep(path: string): Task<number | undefined> {
  let stats: Stats;
  try {
    stats = yield* fsCall<Stats>('stat', path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
  if (!stats.isFile()) fail('ERR_ND_ARGUMENT', `${show(path)} is not a regular file`);
  // A rename would replace a read-only file too.
  yield* fsCall('access', path, fs.constants.W_OK);
  return stats.mode & 0o777;
}
