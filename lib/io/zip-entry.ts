// Reading one entry of a zip, a piece at a time.

import type { InflateRaw } from 'node:zlib';
import { show } from '../core/errors.js';
import { failFormat, type Reader, readerAt, type Source } from './source.js';
import { step, type Task } from './task.js';
import type { ZipEntry } from './zip-directory.js';

const MAX_OUTPUT_BYTES = 2 ** 18;
const MIN_OUTPUT_BYTES = 2 ** 12;
/** At deflate's best ratio, this much input gives 64 MiB. */
const MAX_INPUT_BYTES = 2 ** 16;
const MIN_INPUT_BYTES = 2 ** 10;

/**
 * Inflates a stream piece by piece. node:zlib can do that only asynchronously, so the blocking form
 * uses minizlib, which calls the same zlib code synchronously.
 */
class Inflater {
  readonly output: Buffer[] = [];
  #blocking: InflateRaw | undefined;
  #threaded: InflateRaw | undefined;

  /** `size` is that of the whole output. */
  constructor(private readonly size: number) {}

  push(input: Buffer): Task<Error | null | undefined> {
    const options = {
      chunkSize: Math.min(Math.max(this.size, MIN_OUTPUT_BYTES), MAX_OUTPUT_BYTES),
    };
    const collect = (chunk: Buffer): void => void this.output.push(chunk);
    return step<Error | null | undefined>(
      () => {
        // minizlib's type declarations need those of Node 22, so node:zlib's stand in for them.
        const minizlib: { InflateRaw: new (options: object) => InflateRaw } = require('minizlib');
        this.#blocking ??= new minizlib.InflateRaw(options).on('data', collect);
        let failure: Error | undefined;
        this.#blocking.removeAllListeners('error').on('error', (error) => {
          failure = error;
        });
        this.#blocking.write(input);
        return failure;
      },
      () =>
        new Promise((resolve) => {
          const zlib: typeof import('node:zlib') = require('node:zlib');
          this.#threaded ??= zlib.createInflateRaw(options).on('data', collect);
          this.#threaded.removeAllListeners('error').on('error', resolve);
          this.#threaded.write(input, resolve);
        }),
    );
  }

  close(): void {
    this.#blocking?.close();
    this.#threaded?.destroy();
  }
}

function inflatingReader(read: Reader, entry: ZipEntry, inflater: Inflater): Reader {
  const { output } = inflater;
  let left = entry.storedSize;
  return function* (target) {
    for (let at = 0; at < target.length; ) {
      const chunk = output.shift();
      if (chunk !== undefined) {
        const count = chunk.copy(target, at);
        if (count < chunk.length) output.unshift(chunk.subarray(count));
        at += count;
        continue;
      }
      if (left === 0) failFormat(`entry ${show(entry.name)} inflates to less than it claims`);
      const wanted = Math.ceil(((target.length - at) * entry.storedSize) / entry.size);
      const input = Buffer.alloc(
        Math.min(left, MAX_INPUT_BYTES, Math.max(wanted, MIN_INPUT_BYTES)),
      );
      yield* read(input);
      left -= input.length;
      const error = yield* inflater.push(input);
      if (error) failFormat(`entry ${show(entry.name)} is corrupt: ${error.message}`);
    }
  };
}

/**
 * Gives `use` a reader of the entry's bytes. The read that reaches their end verifies the checksum.
 */
export function* withZipEntry<T>(
  source: Source,
  entry: ZipEntry,
  use: (read: Reader) => Task<T>,
): Task<T> {
  const { crc32 }: typeof import('node:zlib') = require('node:zlib');
  const inflater = new Inflater(entry.size);
  const stored = readerAt(source, entry.dataStart);
  const read = entry.isDeflated ? inflatingReader(stored, entry, inflater) : stored;
  let crc = 0;
  let left = entry.size;
  try {
    return yield* use(function* (target) {
      if (target.length === 0) return;
      yield* read(target);
      crc = crc32(target, crc);
      left -= target.length;
      if (left === 0 && crc !== entry.crc) {
        failFormat(`entry ${show(entry.name)} is corrupt: its checksum does not match`);
      }
    });
  } finally {
    inflater.close();
  }
}
