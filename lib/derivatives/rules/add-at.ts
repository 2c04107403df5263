import { type NDArray, viewOf } from '../../core/ndarray.js';
import type { Combine } from '../../primitives/indexing/scatter.js';
import { copyInto } from '../../primitives/support/assign.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { applied } from '../rule.js';
import { widened } from './elementwise.js';

export type Scatter<A> = Apply<{ picks: A; combine: Combine }>;

/** Adds `g` to the picked elements of `total`, in place. The kernel does not add half types. */
export function addAt<A>(
  scatter: Scatter<A>,
  picks: A,
  total: NDArray,
  indices: readonly NDArray[],
  g: NDArray,
): NDArray {
  const wide = widened(total);
  applied(scatter, [wide, ...indices, widened(g)], { picks, combine: 'add' }, wide);
  if (wide.dtype !== total.dtype) copyInto(viewOf(total), viewOf(wide));
  return total;
}
