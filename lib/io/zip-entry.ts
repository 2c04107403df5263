// Reading one entry of a zip, a piece at a time.

import type { InflateRaw } from 'node:zlib';
import { show } from '../core/errors.js';
import { failFormat, type Reader, readerAt, type Source } from './source.js';
import { type Progress, step, type Task } from './task.js';
import type { ZipEntry } from './zip-directory.js';

const MAX_OUTPUT_BYTES = 2 ** 18;
const MIN_OUTPUT_BYTES = 2 ** 12;
/** At deflate's best ratio, this much input gives 64 MiB. */
const MAX_INPUT_BYTES = 2 ** 16;
const MIN_INPUT_BYTES = 2 ** 10;
const MAX_SKIP_BYTES = 2 ** 20;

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

/** One reading of an entry, from its start onwards. */
class Pass {
  position = 0;
  #crc = 0;
  readonly #inflater: Inflater;
  readonly #read: Reader;

  constructor(
    file: Source,
    private readonly entry: ZipEntry,
  ) {
    const stored = readerAt(file, entry.dataStart);
    this.#inflater = new Inflater(entry.size);
    this.#read = entry.isDeflated ? inflatingReader(stored, entry, this.#inflater) : stored;
  }

  /** The read that reaches the end verifies the checksum. */
  *read(target: Uint8Array): Task<void> {
    if (target.length === 0) return;
    const { crc32 }: typeof import('node:zlib') = require('node:zlib');
    yield* this.#read(target);
    this.#crc = crc32(target, this.#crc);
    this.position += target.length;
    if (this.position === this.entry.size && this.#crc !== this.entry.crc) {
      failFormat(`entry ${show(this.entry.name)} is corrupt: its checksum does not match`);
    }
  }

  *skipTo(position: number, progress: Progress): Task<void> {
    if (position === this.position) return;
    const skipped = Buffer.alloc(Math.min(position - this.position, MAX_SKIP_BYTES));
    while (this.position < position) {
      progress.throwIfAborted();
      yield* this.read(skipped.subarray(0, position - this.position));
    }
  }

  close(): void {
    this.#inflater.close();
  }
}

/**
 * An entry's bytes. Reads that follow one another continue one pass, which ends with the checksum.
 * Any other read of a stored entry goes straight to the file. One of a deflated entry inflates up
 * to its position, from the start if that lies behind.
 */
export class EntrySource implements Source {
  readonly size: number;
  #pass: Pass;
  /** A pass that failed has lost its place, or found the entry corrupt, so nothing more is read. */
  #failure: { error: unknown } | undefined;

  constructor(
    private readonly file: Source,
    private readonly entry: ZipEntry,
    private readonly progress: Progress,
  ) {
    this.size = entry.size;
    this.#pass = new Pass(file, entry);
  }

  *readInto(target: Uint8Array, position: number): Task<void> {
    if (this.entry.isDeflated || position === this.#pass.position || this.#failure) {
      yield* this.#readInPass(target, position);
    } else {
      yield* this.file.readInto(target, this.entry.dataStart + position);
    }
  }

  /** Takes the pass to the end of the entry. */
  verify(): Task<void> {
    return this.#readInPass(new Uint8Array(0), this.size);
  }

  close(): void {
    this.#pass.close();
  }

  *#readInPass(target: Uint8Array, position: number): Task<void> {
    if (this.#failure) throw this.#failure.error;
    if (position < this.#pass.position) {
      this.#pass.close();
      this.#pass = new Pass(this.file, this.entry);
    }
    try {
      yield* this.#pass.skipTo(position, this.progress);
      yield* this.#pass.read(target);
    } catch (error) {
      this.#failure = { error };
      throw error;
    }
  }
}
