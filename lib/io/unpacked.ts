// A deflated array can only be read forwards. In Fortran order, any range of rows is spread over
// all of it, so each read would inflate everything again. Such an array is inflated only once, into
// a temporary file.

import { fileSink, temporaryIn } from './sink.js';
import { fileSource, fsCall } from './source.js';
import { type Elements, elementsAt, PIECE_BYTES, type StoredArray } from './stored.js';
import type { Progress, Task } from './task.js';

export class UnpackedCopy {
  #fd: number | undefined;

  constructor(
    private readonly packed: StoredArray,
    private readonly byteLength: number,
    private readonly progress: Progress,
  ) {}

  /** The first call makes the copy. */
  *open(): Task<Elements> {
    this.#fd ??= yield* this.#unpack();
    return elementsAt(fileSource(this.#fd, this.byteLength), 0);
  }

  *close(): Task<void> {
    const fd = this.#fd;
    this.#fd = undefined;
    if (fd !== undefined) yield* fsCall('close', fd);
  }

  *#unpack(): Task<number> {
    const { tmpdir }: typeof import('node:os') = require('node:os');
    const path = temporaryIn(tmpdir());
    const fd = yield* fsCall<number>('open', path, 'wx+', 0o600);
    let elements: Elements | undefined;
    try {
      // With no name, the file goes when it is closed, even if the process is killed.
      yield* fsCall('unlink', path);
      elements = yield* this.packed.open();
      const sink = fileSink(fd);
      const buffer = Buffer.alloc(Math.min(PIECE_BYTES, this.byteLength));
      while (sink.size < this.byteLength) {
        this.progress.throwIfAborted();
        const piece = buffer.subarray(0, this.byteLength - sink.size);
        yield* elements.readInto(piece, sink.size);
        yield* sink.write(piece);
      }
      return fd;
    } catch (error) {
      yield* fsCall('close', fd);
      throw error;
    } finally {
      elements?.close();
    }
  }
}
