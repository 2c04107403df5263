// Bytes to read: a file or a buffer.

import type { BigIntStats } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { fail, show } from '../core/errors.js';
import { step, type Task } from './task.js';

// `import *` would make a getter for each function of the module, which slows our own import.
export const fs: typeof import('node:fs') = require('node:fs');

export interface Source {
  readonly size: number;
  /** Fills all of `target`, or throws. */
  readInto(target: Uint8Array, position: number): Task<void>;
}

/** Fills all of `target` with the bytes that follow those of the previous call. */
export type Reader = (target: Uint8Array) => Task<void>;

export function failFormat(detail: string): never {
  return fail('ERR_ND_FORMAT', detail);
}

export function toPath(path: unknown): string {
  if (typeof path === 'string' && path !== '' && !path.includes('\0')) return path;
  if ((path as URL | undefined)?.protocol === 'file:') return fileURLToPath(String(path));
  return fail('ERR_ND_ARGUMENT', `expected a path or a file: URL, got ${show(path)}`);
}

type SyncCalls = {
  [K in keyof typeof fs as K extends `${infer Name}Sync` ? Name : never]: (typeof fs)[K];
};

/**
 * One call of node:fs as a step: `'open'` is `fs.openSync` when blocking, and otherwise `fs.open`.
 */
export function fsCall<T = void>(name: keyof SyncCalls, ...args: unknown[]): Task<T> {
  const calls = fs as unknown as Record<string, (...args: unknown[]) => T>;
  return step(
    () => calls[`${name}Sync`](...args),
    () =>
      new Promise<T>((resolve, reject) => {
        calls[name](...args, (error: unknown, result: T) =>
          error ? reject(error) : resolve(result),
        );
      }),
  );
}

function failEnded(): never {
  return failFormat('the file is truncated');
}

export function bufferSource(bytes: Uint8Array): Source {
  return {
    size: bytes.length,
    // biome-ignore lint/correctness/useYield: memory never has to wait
    *readInto(target, position) {
      if (position + target.length > bytes.length) failEnded();
      target.set(bytes.subarray(position, position + target.length));
    },
  };
}

const readAsync = promisify(fs.read);
const MIN_HALF_BYTES = 2 ** 20;

/**
 * Reads the two halves of `target` on two threads, since copying from the page cache is limited by
 * the CPU. Returns the number of bytes read.
 */
async function readInHalves(fd: number, target: Uint8Array, position: number): Promise<number> {
  const half = target.length >> 1;
  if (half < MIN_HALF_BYTES)
    return (await readAsync(fd, target, 0, target.length, position)).bytesRead;
  const reads = [
    readAsync(fd, target, 0, half, position),
    readAsync(fd, target, half, target.length - half, position + half),
  ];
  // Neither may still be writing when a failure releases the memory.
  await Promise.allSettled(reads);
  const [first, second] = await Promise.all(reads);
  return first.bytesRead < half ? first.bytesRead : half + second.bytesRead;
}

export function fileSource(fd: number, size: number): Source {
  return {
    size,
    *readInto(target, position) {
      if (position + target.length > size) failEnded();
      for (let at = 0; at < target.length; ) {
        const [rest, from] = [target.subarray(at), position + at];
        const count = yield* step(
          () => fs.readSync(fd, rest, 0, rest.length, from),
          () => readInHalves(fd, rest, from),
        );
        at += count || failEnded();
      }
    },
  };
}

const READ_AHEAD_BYTES = 2 ** 12;

/**
 * Serves small reads from one larger read. Headers are read a few bytes at a time, and each read of
 * the file would be a wait.
 */
function readingAhead(source: Source): Source {
  const { size } = source;
  let start = 0;
  let ahead: Uint8Array = new Uint8Array(0);
  return {
    size,
    *readInto(target, position) {
      const end = position + target.length;
      if (position < start || end > start + ahead.length) {
        if (target.length >= READ_AHEAD_BYTES || end > size) {
          return yield* source.readInto(target, position);
        }
        const length = Math.min(READ_AHEAD_BYTES, size - position);
        ahead = yield* readBytes(readerAt(source, position), length);
        start = position;
      }
      target.set(ahead.subarray(position - start, end - start));
    },
  };
}

export interface OpenedFile {
  readonly path: string;
  readonly fd: number;
  /** As of when it was opened. */
  readonly stats: BigIntStats;
  readonly source: Source;
}

/** The caller closes the descriptor. */
export function* openFile(path: string): Task<OpenedFile> {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const fd = yield* fsCall<number>('open', path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const stats = yield* fsCall<BigIntStats>('fstat', fd, { bigint: true });
    if (!stats.isFile()) fail('ERR_ND_ARGUMENT', `${show(path)} is not a regular file`);
    return { path, fd, stats, source: readingAhead(fileSource(fd, Number(stats.size))) };
  } catch (error) {
    yield* fsCall('close', fd);
    throw error;
  }
}

export function* withFile<T>(path: string, use: (source: Source) => Task<T>): Task<T> {
  const { fd, source } = yield* openFile(path);
  try {
    return yield* use(source);
  } finally {
    yield* fsCall('close', fd);
  }
}

export function readerAt(source: Source, start: number): Reader {
  let position = start;
  return function* (target) {
    yield* source.readInto(target, position);
    position += target.length;
  };
}

export function* readBytes(read: Reader, length: number): Task<Buffer> {
  const bytes = Buffer.alloc(length);
  yield* read(bytes);
  return bytes;
}
