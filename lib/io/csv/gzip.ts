// The bytes of a table's file, through gzip where it is compressed.

import type { Transform } from 'node:stream';
import type { Sink } from '../sink.js';
import { failFormat, type Reader, readBytes, readerAt, type Source } from '../source.js';
import { type Progress, step, type Task } from '../task.js';

const GZIP_START = Buffer.of(0x1f, 0x8b);
/** Enough to hide the wait for a read, and little enough to parse in a few milliseconds. */
const READ_BYTES = 2 ** 19;
/** At deflate's best ratio, this much gives 64 MiB. */
const COMPRESSED_BYTES = 2 ** 16;
const ZLIB_OPTIONS = { chunkSize: 2 ** 16 };

/** Feeds a stream of node:zlib one piece at a time, and collects what comes out. */
class ZlibStream {
  readonly #output: Buffer[] = [];
  readonly #stream: Transform;
  readonly #closed: Promise<void>;
  error: Error | undefined;

  constructor(create: 'createGzip' | 'createGunzip') {
    const zlib: typeof import('node:zlib') = require('node:zlib');
    this.#stream = zlib[create](ZLIB_OPTIONS)
      .on('data', (piece) => this.#output.push(piece))
      .on('error', (error) => {
        this.error = error;
      });
    this.#closed = new Promise((resolve) => this.#stream.on('close', resolve));
  }

  *push(input: Uint8Array, isLast: boolean): Task<Buffer[]> {
    const write = (): Promise<void> =>
      new Promise((resolve) => {
        // A write that fails never calls back, but it closes the stream.
        const settle = (): void => {
          this.#stream.off('close', settle);
          resolve();
        };
        this.#stream.on('close', settle).write(input, settle);
      });
    const end = (): Promise<void> => {
      this.#stream.end(input);
      return this.#closed;
    };
    // CSV has no blocking form.
    yield* step(() => undefined, isLast ? end : write);
    return this.#output.splice(0);
  }

  close(): void {
    this.#stream.destroy();
  }
}

/** The content of a file, a piece at a time. Progress counts the bytes as they are stored. */
export class ContentReader {
  readonly #read: Reader;
  readonly #progress: Progress;
  #unread: number;
  /** Read from the file, but not yet handed on. */
  #stored: Buffer = Buffer.alloc(0);
  #inflated: Buffer[] = [];
  #gunzip: ZlibStream | undefined;

  constructor(source: Source, progress: Progress) {
    this.#read = readerAt(source, 0);
    this.#progress = progress;
    this.#unread = progress.total = source.size;
  }

  get isAtEnd(): boolean {
    return this.#unread + this.#stored.length + this.#inflated.length === 0;
  }

  *#takeStored(): Task<Buffer> {
    if (this.#stored.length === 0) {
      const isFirst = this.#unread === this.#progress.total;
      this.#stored = yield* readBytes(this.#read, Math.min(this.#unread, READ_BYTES));
      this.#unread -= this.#stored.length;
      // The name proves nothing, since plain text may have been saved as `.gz`.
      if (isFirst && GZIP_START.indexOf(this.#stored.subarray(0, 2)) === 0) {
        this.#gunzip = new ZlibStream('createGunzip');
      }
    }
    const bytes = this.#stored.subarray(0, this.#gunzip ? COMPRESSED_BYTES : READ_BYTES);
    this.#stored = this.#stored.subarray(bytes.length);
    yield* this.#progress.advance(bytes.length);
    return bytes;
  }

  /** The piece may be empty before the end. */
  *next(): Task<Buffer> {
    if (this.#inflated.length === 0) {
      const bytes = yield* this.#takeStored();
      if (this.#gunzip === undefined) return bytes;
      this.#inflated = yield* this.#gunzip.push(bytes, this.isAtEnd);
      const { error } = this.#gunzip;
      if (error) failFormat(`the gzip stream is truncated or corrupt: ${error.message}`);
    }
    return this.#inflated.shift() ?? Buffer.alloc(0);
  }

  close(): void {
    this.#gunzip?.close();
  }
}

export type Write = (bytes: Uint8Array) => Task<void>;

/** Writes what `produce` writes to the sink, as one gzip stream. */
export function* writeGzip(sink: Sink, produce: (write: Write) => Task<void>): Task<void> {
  const gzip = new ZlibStream('createGzip');
  function* write(bytes: Uint8Array, isLast = false): Task<void> {
    const output = yield* gzip.push(bytes, isLast);
    if (gzip.error) throw gzip.error;
    yield* sink.write(Buffer.concat(output));
  }
  try {
    yield* produce(write);
    yield* write(new Uint8Array(0), true);
  } finally {
    gzip.close();
  }
}
