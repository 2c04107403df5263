// Replacing a file in one step, so that a reader finds either the old file or the new one, whole.

import { dirname } from 'node:path';
import { beginSave, endSave, renameInOrder, writeInOrder } from './save-order.js';
import { findTarget, modeToKeep } from './save-target.js';
import { BufferSink, fileSink, type Sink, temporaryIn } from './sink.js';
import { fs, fsCall } from './source.js';
import { PIECE_BYTES } from './stored.js';
import type { Progress, Task } from './task.js';

/** A file's new contents, which nobody sees before `putInPlace`. */
export interface Replacement {
  readonly sink: Sink;
  /** `save` is the number from `beginSave`. It changes nothing if a later save has got there first. */
  putInPlace(save: number, progress: Progress): Task<void>;
  /** Removes whatever was not put in place. It must be called at the end, and may be called again. */
  discard(): Task<void>;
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

/** Gathering the bytes first keeps the old file whole if the save is refused or aborted. */
function inMemory(path: string, target: string, expectedSize: number): Replacement {
  const sink = new BufferSink(expectedSize);
  return {
    sink,
    *putInPlace(save, progress) {
      progress.throwIfAborted();
      writeInOrder(save, target, () => overwrite(path, sink.finish()));
    },
    *discard() {},
  };
}

function inTemporaryFile(fd: number, temporary: string, target: string): Replacement {
  let isOpen = true;
  let isGone = false;
  function* close(): Task<void> {
    if (!isOpen) return;
    isOpen = false;
    yield* fsCall('close', fd);
  }
  return {
    sink: fileSink(fd),
    *putInPlace(save, progress) {
      yield* flushIfAllowed(fd);
      yield* close();
      progress.throwIfAborted();
      isGone = yield* renameInOrder(save, temporary, target);
    },
    *discard() {
      try {
        yield* close();
      } finally {
        if (!isGone) yield* fsCall('rm', temporary, { force: true });
        isGone = true;
      }
    },
  };
}

export function* startReplacing(path: string, expectedSize: number): Task<Replacement> {
  const target = yield* findTarget(path);
  const temporary = temporaryIn(dirname(target));
  if (mustOverwrite(path, temporary)) return inMemory(path, target, expectedSize);
  const mode = yield* modeToKeep(path);
  const fd = yield* fsCall<number>('open', temporary, 'wx', mode);
  const file = inTemporaryFile(fd, temporary, target);
  try {
    // The umask narrows the mode that `open` is given. The permission model denies `fchmod`.
    if (mode !== undefined) yield* fsCall('chmod', temporary, mode);
    return file;
  } catch (error) {
    yield* file.discard();
    throw error;
  }
}

/**
 * Replaces a file with what `write` writes. Saves take effect in the order in which they start this
 * task. That is the order of the user's calls only if the caller waits for nothing before it.
 */
export function* replaceFile(
  path: string,
  progress: Progress,
  write: (sink: Sink) => Task<void>,
): Task<void> {
  const save = beginSave();
  try {
    const file = yield* startReplacing(path, progress.total);
    try {
      yield* write(file.sink);
      yield* file.putInPlace(save, progress);
    } finally {
      yield* file.discard();
    }
  } finally {
    endSave(save);
  }
}
