// Finding the arrays in a file of any format.

import { dirname, resolve } from 'node:path';
import { fail, show } from '../core/errors.js';
import { isShardIndex } from './format.js';
import { openNpy } from './npy.js';
import { openNpz } from './npz.js';
import type { OpenFiles } from './open-files.js';
import type { FileFormat } from './options.js';
import { openSafetensors } from './safetensors.js';
import { openShards } from './shards.js';
import type { Source } from './source.js';
import type { Contents, StoredArray } from './stored.js';
import type { Progress, Task } from './task.js';

const OPENERS: Record<FileFormat, (source: Source, progress: Progress) => Task<Contents>> = {
  npy: openNpy,
  npz: openNpz,
  safetensors: openSafetensors,
};

export function contentsOf(source: Source, format: FileFormat, progress: Progress): Task<Contents> {
  return OPENERS[format](source, progress);
}

/** The arrays can be read until the caller closes `files`. */
export function* contentsAt(
  path: string,
  format: FileFormat,
  files: OpenFiles,
  progress: Progress,
): Task<Contents> {
  // Shards are opened later, by when the working directory may be another.
  const folder = resolve(dirname(path));
  const source = yield* files.open(path);
  if (format === 'safetensors' && isShardIndex(path)) {
    return yield* openShards(source, folder, files);
  }
  return yield* contentsOf(source, format, progress);
}

export function findArray({ arrays }: Contents, name: string): StoredArray {
  return (
    arrays.get(name) ??
    fail(
      'ERR_ND_VALUE',
      `no array is named ${show(name)}; the file has ${show([...arrays.keys()])}`,
    )
  );
}
