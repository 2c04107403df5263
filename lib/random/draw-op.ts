import type { Stream } from '../primitives/random/stream.js';
import { op } from '../runtime/op.js';
import { requireOutside } from '../runtime/reading.js';

/** The op behind a method of `Generator`, which takes up to `arity` arguments. */
export function drawOp<Result>(
  name: string,
  arity: number,
  body: (stream: Stream, args: readonly unknown[]) => Result,
): (stream: Stream, ...args: unknown[]) => Result {
  const draw = (stream: Stream, ...args: unknown[]): Result => {
    requireOutside(
      'vmap',
      'a draw depends on the draws before it',
      'draw outside and pass the array in',
    );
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
