// A .npy file that grows along its first axis. The header holds the number of rows, so it is
// written last, into room that was left for it.

import type { DTypeInfo } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { Shape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { encodeHeader } from './npy.js';
import { forEachPiece } from './pieces.js';
import type { Sink } from './sink.js';
import { isCountable } from './stored.js';
import type { Progress, Task } from './task.js';

/** Every row count up to this one fits the room that is left for the header. */
const MOST_ROWS = Number.MAX_SAFE_INTEGER;

export function checkCountable(shape: Shape): void {
  if (isCountable(shape)) return;
  fail('ERR_ND_TOO_LARGE', `shape ${showShape(shape)} has more than 2^53 elements`);
}

export class NpyAppender {
  #rowCount = 0;
  readonly #headerLength: number;

  constructor(
    private readonly sink: Sink,
    private readonly dtype: DTypeInfo,
    private readonly rowShape: Shape,
  ) {
    this.#headerLength = encodeHeader(dtype, [MOST_ROWS, ...rowShape], 'C').length;
  }

  /** Zeros stand in for the header, so that nothing takes an unfinished file for an array. */
  start(): Task<void> {
    return this.sink.write(new Uint8Array(this.#headerLength));
  }

  *append(rows: View, progress: Progress): Task<void> {
    const { sink } = this;
    checkCountable([this.#rowCount + rows.shape[0], ...this.rowShape]);
    const write = (bytes: Uint8Array): Task<void> => {
      progress.throwIfAborted();
      return sink.write(bytes);
    };
    yield* forEachPiece(rows, write, this.dtype);
    this.#rowCount += rows.shape[0];
  }

  finish(): Task<void> {
    const shape = [this.#rowCount, ...this.rowShape];
    return this.sink.write(encodeHeader(this.dtype, shape, 'C', this.#headerLength), 0);
  }
}
