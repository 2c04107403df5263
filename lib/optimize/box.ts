// The bounds of `minimize`.

import { requireReal } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { NDArray } from '../core/ndarray.js';
import { broadcastsTo, type Shape, sizeOf } from '../core/shape.js';
import { readingUserValues, wrap } from '../memory/scope.js';
import { toView } from '../ops/support/convert.js';
import { vectorOf } from './vectors.js';

/** `[min, max]`, in which `null` is no limit. */
type Pair = readonly (number | null)[];

export type Bounds = NDArray | Pair | readonly Pair[];

/** The lists must broadcast to `full`. */
function withInfinities(bounds: unknown, full: Shape): unknown {
  if (!Array.isArray(bounds) || full.length === 0) return bounds;
  // A list that is too long is refused before it is read, since it could be vast.
  if (bounds.length > Math.max(...full)) {
    fail('ERR_ND_SHAPE', `bounds has a list of ${bounds.length}, which is too long for x0`);
  }
  return bounds.map((each, at) => {
    if (each === null) return at === 0 ? -Infinity : Infinity;
    return withInfinities(each, full.slice(1));
  });
}

/** A `null` in the place of a whole pair makes the lists ragged, so it is refused too. */
function readPairs(bounds: unknown, shape: Shape): NDArray {
  const full = [...shape, 2];
  const view = toView(readingUserValues((given) => withInfinities(given, full), bounds));
  requireReal(view.dtype, 'bounds');
  if (view.shape.at(-1) === 2 && broadcastsTo(view.shape, full))
    return wrap(view.broadcastTo(full));
  const expected = `one [min, max] pair, or one for each element of x0 in shape ${showShape(full)}`;
  return fail('ERR_ND_SHAPE', `bounds must be ${expected}, got shape ${showShape(view.shape)}`);
}

export class Box {
  readonly #lower: Float64Array;
  readonly #upper: Float64Array;

  constructor(bounds: unknown, shape: Shape) {
    const pairs = readPairs(bounds === undefined ? [null, null] : bounds, shape);
    [this.#lower, this.#upper] = [0, 1].map((end) => vectorOf(pairs.get('...', end)));
    for (let at = 0, size = sizeOf(shape); at < size; at++) {
      const [min, max] = [this.#lower[at], this.#upper[at]];
      if (min <= max && min < Infinity && max > -Infinity) continue;
      fail('ERR_ND_VALUE', `the bounds [${min}, ${max}] of element ${at} allow no finite value`);
    }
  }

  clamp(at: number, value: number): number {
    return Math.min(Math.max(value, this.#lower[at]), this.#upper[at]);
  }

  /** Whether an element at `value` is at or past a bound, so that it cannot move by `move`. */
  blocks(at: number, value: number, move: number): boolean {
    return move < 0 ? value <= this.#lower[at] : move > 0 && value >= this.#upper[at];
  }

  /** The point of the box nearest to `x + step * direction`. */
  along(x: Float64Array, direction: Float64Array, step: number): Float64Array {
    const moved = new Float64Array(x.length);
    for (let at = 0; at < x.length; at++) moved[at] = this.clamp(at, x[at] + step * direction[at]);
    return moved;
  }
}
