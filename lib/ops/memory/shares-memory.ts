import { extentOf } from '../../core/extent.js';
import type { ArrayLike } from '../../core/ndarray.js';
import { shifted, spansMeet } from '../../core/span.js';
import type { View } from '../../core/view.js';
import { op } from '../../runtime/op.js';
import { requireOutside } from '../../runtime/reading.js';
import { toView } from '../support/convert.js';
import { gcd } from '../support/divisors.js';

interface Term {
  readonly stride: number;
  readonly most: number;
}

/** Beyond this many steps the search gives up and answers that the arrays may share. */
const MAX_SEARCH_STEPS = 1e7;

/** Whether some `0 <= count <= most` of each stride sums to a value in `[low, high]`. */
function canReach(terms: readonly Term[], low: number, high: number): boolean {
  const sorted = terms.toSorted((a, b) => b.stride - a.stride);
  const tails = sorted.map((_, index) => sorted.slice(index));
  const reach = tails.map((tail) => tail.reduce((sum, term) => sum + term.stride * term.most, 0));
  const grain = tails.map((tail) => tail.reduce((all, term) => gcd(all, term.stride), 0));
  let steps = 0;
  const search = (index: number, from: number, to: number): boolean => {
    if (index === sorted.length) return from <= 0 && to >= 0;
    if (Math.floor(to / grain[index]) * grain[index] < from) return false;
    const { stride, most } = sorted[index];
    const last = Math.min(Math.floor(to / stride), most);
    const first = Math.max(Math.ceil((from - (reach[index + 1] ?? 0)) / stride), 0);
    for (let count = first; count <= last; count++) {
      if (++steps > MAX_SEARCH_STEPS) return true;
      if (search(index + 1, from - count * stride, to - count * stride)) return true;
    }
    return false;
  };
  return search(0, low, high);
}

/** Two elements meet if a's lowest address plus steps equals b's highest minus steps, or nearly. */
function overlap(a: View, aStart: number, b: View, bStart: number): boolean {
  const mostByStride = new Map<number, number>();
  let gap = bStart - aStart;
  for (const [view, direction] of [
    [a, -1],
    [b, 1],
  ] as const) {
    view.shape.forEach((size, axis) => {
      const stride = view.strides[axis] * view.dtype.itemSize;
      if (size === 1 || stride === 0) return;
      gap += Math.max(direction * stride * (size - 1), 0);
      mostByStride.set(Math.abs(stride), (mostByStride.get(Math.abs(stride)) ?? 0) + size - 1);
    });
  }
  const terms = Array.from(mostByStride, ([stride, most]) => ({ stride, most }));
  return canReach(terms, gap - a.dtype.itemSize + 1, gap + b.dtype.itemSize - 1);
}

function extentsMeet(a: View, aStart: number, b: View, bStart: number): boolean {
  return spansMeet(
    shifted(extentOf(a), aStart - a.offset),
    shifted(extentOf(b), bStart - b.offset),
  );
}

/** Asks `meet` only of arrays in one buffer, and tells it where the first element of each is. */
function compareInMemory(a: unknown, b: unknown, meet: typeof overlap): boolean {
  const [left, right] = [toView(a), toView(b)];
  if (left.size === 0 || right.size === 0) return false;
  if (left.storage === right.storage) return meet(left, left.offset, right, right.offset);
  requireOutside('vmap', 'it compares addresses', 'call it outside');
  if (!left.storage.mayOverlap(right.storage)) return false;
  // Both are the user's already, so exposing them changes nothing.
  const [first, second] = [left.storage.expose(), right.storage.expose()];
  if (first.buffer !== second.buffer) return false;
  return meet(left, first.byteOffset + left.offset, right, second.byteOffset + right.offset);
}

/**
 * Whether any element of `a` lies in the same memory as one of `b`.
 * @example
 * const x = nd.arange(6);
 * nd.sharesMemory(x, x.get('::2')) // => true
 * nd.sharesMemory(x.get('::2'), x.get('1::2')) // => false
 */
export const sharesMemory = op('sharesMemory', (a: ArrayLike, b: ArrayLike): boolean =>
  compareInMemory(a, b, overlap),
);

/**
 * Whether the ranges of memory that `a` and `b` span overlap. It is quicker than `sharesMemory`, and
 * true whenever that is.
 * @example
 * const x = nd.arange(6);
 * nd.mayShareMemory(x.get('::2'), x.get('1::2')) // => true
 * nd.mayShareMemory(x.get(':3'), x.get('3:')) // => false
 */
export const mayShareMemory = op('mayShareMemory', (a: ArrayLike, b: ArrayLike): boolean =>
  compareInMemory(a, b, extentsMeet),
);
