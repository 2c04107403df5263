import { type DTypeInfo, dtypes, isInteger } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { choose, LESS_EQUAL, SUBTRACT } from '../../primitives/elementwise/common.js';
import { scalarView } from '../../primitives/support/constants.js';
import { castTo } from '../../primitives/support/copy.js';
import { sliced } from '../../primitives/support/views.js';

/** The differences between neighbouring coordinates, in an inexact `dtype`. Integers do not wrap. */
export function stepsAlong(coordinates: View, axis: number, dtype: DTypeInfo): View {
  const count = Math.max(coordinates.shape[axis] - 1, 0);
  const starts = sliced(coordinates, axis, 0, count);
  const ends = sliced(coordinates, axis, coordinates.shape[axis] - count, count);
  const own = coordinates.dtype;
  if (!isInteger(own) || own.itemSize < 8) return SUBTRACT([ends, starts], { dtype });

  // Converting first would round a date in nanoseconds to a multiple of 256. Any distance fits uint64.
  const distance = (low: View, high: View): View =>
    castTo(SUBTRACT([high, low], { dtype: dtypes.uint64 }), dtype);
  const falls = SUBTRACT([scalarView(0, dtype), distance(ends, starts)], { dtype });
  return choose(LESS_EQUAL([starts, ends], { dtype: own }), distance(starts, ends), falls);
}
