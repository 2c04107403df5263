// Where bytes are written: a file, replaced in one step, or a buffer.

import { dirname, join } from 'node:path';
import { addon } from '../core/addon.js';
import { checkByteLength, newBuffer } from '../memory/buffer.js';
import { beginSave, endSave, renameInOrder, writeInOrder } from './save-order.js';
import { findTarget, modeToKeep } from './save-target.js';
import { fs, fsCall } from './source.js';
import { PIECE_BYTES } from './stored.js';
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
    // The caller can reach the rest of the buffer too, so it must not hold stale bytes.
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

/** Node's permission model denies `fsync`. Without it, only a crash of the machine loses the data. */
function* flushIfAllowed(fd: number): Task<void> {
  try {
    yield* fsCall('fsync', fd);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_ACCESS_DENIED') throw error;
  }
}

/** Whether the permission model lets `path` be written, but not by a rename of `temporary`. */
function mustOverwrite(path: string, temporary: string): boolean {
  const { permission } = process;
  if (!permission?.has('fs.write', path)) return false;
  return !permission.has('fs.read', temporary) || !permission.has('fs.write', temporary);
}

/** Writes in pieces, since one write in Node takes less than 2 GiB. */
function overwrite(path: string, bytes: Uint8Array): void {
  fs.writeFileSync(path, bytes.subarray(0, PIECE_BYTES));
  for (let at = PIECE_BYTES; at < bytes.length; at += PIECE_BYTES) {
    fs.appendFileSync(path, bytes.subarray(at, at + PIECE_BYTES));
  }
}

type Write = (sink: Sink) => Task<void>;

/** Makes the file `temporary`, and removes it again unless `putInPlace` returns true. */
function* writeTemporary(
  temporary: string,
  mode: number | undefined,
  write: Write,
  putInPlace: () => Task<boolean>,
): Task<void> {
  const fd = yield* fsCall<number>('open', temporary, 'wx', mode);
  let isInPlace = false;
  try {
    try {
      // The umask narrows the mode that `open` is given. The permission model denies `fchmod`.
      if (mode !== undefined) yield* fsCall('chmod', temporary, mode);
      yield* write(fileSink(fd));
      yield* flushIfAllowed(fd);
    } finally {
      yield* fsCall('close', fd);
    }
    isInPlace = yield* putInPlace();
  } finally {
    if (!isInPlace) yield* fsCall('rm', temporary, { force: true });
  }
}

/**
 * Writes a temporary file and renames it, so that a reader finds either the old file or the new
 * one, whole. Saves take effect in the order in which they start this task. That is the order of
 * the user's calls only if the caller waits for nothing before it.
 */
export function* replaceFile(path: string, progress: Progress, write: Write): Task<void> {
  const save = beginSave();
  try {
    const target = yield* findTarget(path);
    const { randomUUID }: typeof import('node:crypto') = require('node:crypto');
    const temporary = join(dirname(target), `.stridewise-${randomUUID()}.tmp`);
    if (mustOverwrite(path, temporary)) {
      // Gathering the bytes first keeps the old file whole if the save is refused or aborted.
      const sink = new BufferSink(progress.total);
      yield* write(sink);
      progress.throwIfAborted();
      writeInOrder(save, target, () => overwrite(path, sink.finish()));
    } else {
      yield* writeTemporary(temporary, yield* modeToKeep(path), write, () => {
        progress.throwIfAborted();
        return renameInOrder(save, temporary, target);
      });
    }
  } finally {
    endSave(save);
  }
}
