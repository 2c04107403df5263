// Where bytes are written: a file, replaced in one step, or a buffer.

import { constants, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { addon } from '../core/addon.js';
import { fail, show } from '../core/errors.js';
import { checkByteLength, newBuffer } from '../memory/block.js';
import { fsCall } from './source.js';
import type { Progress, Task } from './task.js';

export interface Sink {
  /** Where the furthest write ended. */
  size: number;
  /** Appends, or overwrites from `position`. `bytes` may be reused afterwards. */
  write(bytes: Uint8Array, position?: number): Task<void>;
}

export class BufferSink implements Sink {
  size = 0;
  #buffer = Buffer.alloc(0);

  constructor(expectedSize: number) {
    this.#resize(expectedSize);
  }

  #resize(capacity: number): void {
    checkByteLength(capacity);
    const buffer = Buffer.from(newBuffer(capacity, false));
    addon.prepare(buffer.buffer, capacity, false);
    buffer.set(this.#buffer.subarray(0, this.size));
    this.#buffer = buffer;
  }

  // biome-ignore lint/correctness/useYield: memory never has to wait
  *write(bytes: Uint8Array, position: number = this.size): Task<void> {
    const end = position + bytes.length;
    if (end > this.#buffer.length) this.#resize(Math.ceil(end * 1.25));
    this.#buffer.set(bytes, position);
    this.size = Math.max(this.size, end);
  }

  finish(): Buffer<ArrayBuffer> {
    if (this.size < this.#buffer.length * 0.875) this.#resize(this.size);
    // The caller can reach the rest of the buffer too.
    return this.#buffer.fill(0, this.size).subarray(0, this.size);
  }
}

function fileSink(fd: number): Sink {
  return {
    size: 0,
    *write(bytes, position) {
      const start = position ?? this.size;
      for (let at = 0; at < bytes.length; ) {
        at += yield* fsCall<number>('write', fd, bytes, at, bytes.length - at, start + at);
      }
      this.size = Math.max(this.size, start + bytes.length);
    },
  };
}

/** The file that a plain write would change, and its permissions if it exists. */
function* findTarget(path: string): Task<{ target: string; mode?: number }> {
  let stats: Stats;
  try {
    stats = yield* fsCall<Stats>('stat', path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return { target: path };
    throw error;
  }
  if (!stats.isFile()) fail('ERR_ND_ARGUMENT', `${show(path)} is not a regular file`);
  // A rename would replace a read-only file too.
  yield* fsCall('access', path, constants.W_OK);
  return { target: yield* fsCall<string>('realpath', path), mode: stats.mode & 0o777 };
}

/** Writes beside the file and renames, so that a reader finds the old file or the new, whole. */
export function* replaceFile(
  path: string,
  progress: Progress,
  write: (sink: Sink) => Task<void>,
): Task<void> {
  const { target, mode } = yield* findTarget(path);
  const { randomUUID }: typeof import('node:crypto') = require('node:crypto');
  const temporary = join(dirname(target), `.stridewise-${randomUUID()}.tmp`);
  const fd = yield* fsCall<number>('open', temporary, 'wx', mode);
  try {
    try {
      if (mode !== undefined) yield* fsCall('fchmod', fd, mode);
      yield* write(fileSink(fd));
      yield* fsCall('fsync', fd);
    } finally {
      yield* fsCall('close', fd);
    }
    progress.throwIfAborted();
    yield* fsCall('rename', temporary, target);
  } catch (error) {
    yield* fsCall('rm', temporary, { force: true });
    throw error;
  }
}
