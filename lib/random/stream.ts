import { dtypes } from '../core/dtype.js';
import { View } from '../core/view.js';
import { BufferStorage } from '../memory/storage.js';
import { emit } from '../runtime/emit.js';
import type { Kernel } from '../runtime/kernel.js';
import { op } from '../runtime/op.js';
import { requireEager } from '../runtime/reading.js';
import { firstState } from './seed.js';

/** A generator's state. It has a buffer of its own, which no scope releases. */
export class Stream {
  readonly words: BigUint64Array<ArrayBuffer>;
  readonly #view: View;

  constructor(seed: unknown) {
    this.words = firstState(seed);
    const storage = BufferStorage.adopt(this.words.buffer, 0, this.words.byteLength);
    this.#view = new View(storage, dtypes.uint64, [this.words.length], [1], 0, true);
  }

  /** Runs a random kernel, and returns `target`. */
  draw(kernel: Kernel, target: View, inputs: readonly View[], params?: readonly number[]): View {
    emit(kernel, [target, this.#view], inputs, params);
    return target;
  }
}

/** The op behind a method of `Generator`, which takes up to `arity` arguments. */
export function drawOp<Result>(
  name: string,
  arity: number,
  body: (stream: Stream, args: readonly unknown[]) => Result,
): (stream: Stream, ...args: unknown[]) => Result {
  const draw = (stream: Stream, ...args: unknown[]): Result => {
    requireEager('a draw depends on the draws before it', 'draw outside and pass the array in');
    // A kernel that fails saves nothing, but a step after it can fail too.
    const before = stream.words.slice();
    try {
      return body(stream, args);
    } catch (error) {
      stream.words.set(before);
      throw error;
    }
  };
  return op(name, draw, arity + 1);
}
