// A reduction heeds `where` by reading a neutral value in place of each element that is left out.
// That choice fuses with the reduction, and passes neither a NaN nor a gradient from the other side.

import type { Scalar } from '../../../types/dtype.js';
import type { DTypeInfo } from '../../core/dtype.js';
import type { ArrayLike } from '../../core/ndarray.js';
import { padShape, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { choose, MULTIPLY } from '../../primitives/elementwise/common.js';
import type { ReducedAxes } from '../../primitives/reductions/define.js';
import { COUNT_NONZERO } from '../../primitives/reductions/sum.js';
import { scalarView } from '../../primitives/support/constants.js';
import { reshaped } from '../../primitives/support/views.js';
import { toMaskOf } from '../support/mask.js';

export interface WhereOptions {
  /**
   * Which elements count: bools that broadcast to the shape of `x`. The others have no effect, even
   * if they are NaN.
   * @default Every element
   */
  where?: ArrayLike;
}

/** `source` with `neutral` in place of the elements that the option `where`, if given, leaves out. */
export function masked(source: View, where: unknown, neutral: Scalar): View {
  if (where === undefined) return source;
  return choose(toMaskOf(where, source.shape), source, scalarView(neutral, source.dtype));
}

/**
 * How many elements of an array of `shape` the mask chooses for each result. The counts broadcast to
 * the results, so a mask that is repeated is read only once.
 */
export function countChosen(
  mask: View,
  shape: Shape,
  { axes, keepdims }: ReducedAxes,
  dtype: DTypeInfo,
): View {
  const own = padShape(mask.shape, shape.length);
  const counts = COUNT_NONZERO([reshaped(mask, own)], { axes, keepdims, dtype });
  const repeats = axes.reduce((count, axis) => count * (own[axis] === 1 ? shape[axis] : 1), 1);
  return repeats === 1 ? counts : MULTIPLY([counts, scalarView(repeats, dtype)], { dtype });
}
