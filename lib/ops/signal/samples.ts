// What the ops on sampled data share, so that their formulas can be written as chains of methods.

import type { DTypeInfo } from '../../core/dtype.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { castTo } from '../../primitives/support/copy.js';
import { reshaped } from '../../primitives/support/views.js';
import { sliceAlong } from '../support/slice-along.js';

/** The earlier and the later sample of each pair of neighbours. */
export function neighboursOf(x: NDArray, axis: number): [NDArray, NDArray] {
  const pairs = Math.max(x.shape[axis] - 1, 0);
  return [sliceAlong(x, axis, 0, pairs), sliceAlong(x, axis, x.shape[axis] - pairs, pairs)];
}

/** Unlike `astype`, it copies only if it must. */
export function inDType(x: NDArray, dtype: DTypeInfo): NDArray {
  return wrap(castTo(viewOf(x), dtype));
}

/** A list, shaped to broadcast along one axis of an array of that rank. */
export function laidAlong(list: NDArray, axis: number, rank: number): NDArray {
  return wrap(reshaped(viewOf(list), [list.size, ...new Array(rank - 1 - axis).fill(1)]));
}
