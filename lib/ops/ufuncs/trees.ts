// Folds made of elementwise steps, for an op with no kernel of its own. The op is associative, so
// each step combines whole arrays, and the number of steps is the logarithm of the axis's length.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { withEntry } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { BLANK } from '../../primitives/creation/blank.js';
import { full, zeros } from '../creation/filled.js';
import { where } from '../elementwise/where.js';
import { concatenate } from '../shape/join.js';
import { sliceAlong } from '../support/slice-along.js';

type Pairwise = (a: NDArray, b: NDArray) => NDArray;

/** The axis must have elements, and stays with size 1. */
export function reduceByHalves(combine: Pairwise, x: NDArray, axis: number): NDArray {
  const length = x.shape[axis];
  if (length === 1) return x;
  const half = Math.floor(length / 2);
  const pairs = combine(sliceAlong(x, axis, 0, half), sliceAlong(x, axis, half, half));
  const folded = reduceByHalves(combine, pairs, axis);
  return length % 2 === 0 ? folded : combine(folded, sliceAlong(x, axis, length - 1, 1));
}

/** The running results of the pairs are those at the odd places, and one more step gives the rest. */
export function accumulateByPairs(combine: Pairwise, x: NDArray, axis: number): NDArray {
  const length = x.shape[axis];
  if (length < 2) return x;
  const [odd, even] = [Math.floor(length / 2), Math.floor((length - 1) / 2)];
  const pairs = combine(sliceAlong(x, axis, 0, odd, 2), sliceAlong(x, axis, 1, odd, 2));
  const totals = accumulateByPairs(combine, pairs, axis);
  const result = wrap(BLANK([], { shape: x.shape, dtype: viewOf(x).dtype }));
  sliceAlong(result, axis, 0, 1).fill(sliceAlong(x, axis, 0, 1));
  sliceAlong(result, axis, 1, odd, 2).fill(totals);
  if (even === 0) return result;
  const rest = combine(sliceAlong(totals, axis, 0, even), sliceAlong(x, axis, 2, even, 2));
  sliceAlong(result, axis, 2, even, 2).fill(rest);
  return result;
}

const INT64 = { dtype: 'int64' } as const;

/** Which of `count` places lie in some range. */
function coveredBy(lows: NDArray, highs: NDArray, count: number): NDArray {
  const opened = zeros([count + 1], INT64).scatter(lows, 1, { op: 'add' });
  return sliceAlong(opened.scatter(highs, -1, { op: 'add' }), 0, 0, count)
    .cumsum()
    .greater(0);
}

/**
 * `reduceat`, for one or more starts that are known to be in range. Each level of the tree combines
 * pairs from the last, and a range takes from each level at most the nodes at its two ends. No shape
 * depends on the starts, so this can be compiled and mapped.
 */
export function reduceRangesByPairs(
  combine: Pairwise,
  neutral: NDArray,
  x: NDArray,
  starts: NDArray,
  axis: number,
): NDArray {
  const column = (flags: NDArray): NDArray =>
    flags.reshape(
      withEntry(
        x.shape.map(() => 1),
        axis,
        flags.size,
      ),
    );
  const nexts = concatenate([
    sliceAlong(starts, 0, 1, starts.size - 1),
    full([1], x.shape[axis], INT64),
  ]);
  let [lows, highs, level, result] = [starts, nexts.maximum(starts), x, neutral];
  for (let size = x.shape[axis]; size > 0; size = Math.floor(size / 2)) {
    const isOpen = lows.less(highs);
    for (const [end, place] of [
      [lows, lows],
      [highs, highs.subtract(1)],
    ]) {
      const isTaken = column(isOpen.logicalAnd(end.bitwiseAnd(1)));
      result = combine(result, where(isTaken, level.take(place, { axis, mode: 'clip' }), neutral));
    }
    if (size === 1) break;
    highs = highs.rightShift(1);
    lows = lows.add(1).rightShift(1).minimum(highs);
    // A node that no range takes could be infinite, and would then make gradients NaN.
    const half = Math.floor(size / 2);
    const isNeeded = column(coveredBy(lows, highs, half));
    const [left, right] = [0, 1].map((first) =>
      where(isNeeded, sliceAlong(level, axis, first, half, 2), neutral),
    );
    level = combine(left, right);
  }
  return where(column(nexts.subtract(starts).greater(1)), result, x.take(starts, { axis }));
}
