// The variance around a mean that the user gives.

import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { promoteAll } from '../../core/promotion.js';
import { broadcastsTo } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import {
  ADD,
  choose,
  DIVIDE,
  EQUAL,
  LESS_EQUAL,
  MULTIPLY,
  SUBTRACT,
} from '../../primitives/elementwise/common.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { reducedShape } from '../../primitives/reductions/define.js';
import { SUM } from '../../primitives/reductions/sum.js';
import type { SpreadAttributes } from '../../primitives/reductions/variance.js';
import { scalarView } from '../../primitives/support/constants.js';
import { complexPart } from '../../primitives/support/views.js';
import { toMaskOf } from '../support/mask.js';
import { countChosen } from './where.js';

const SQRT = elementwise('sqrt');
const POSITIVE = elementwise('positive');
const IN_FLOAT64 = { dtype: dtypes.float64 };

function squaredMagnitude(x: View): View {
  const square = (part: View): View => MULTIPLY([part, part], IN_FLOAT64);
  if (x.dtype.kind !== 'complex') return square(x);
  return ADD([square(complexPart(x, 0)), square(complexPart(x, 1))], IN_FLOAT64);
}

/** Which elements count, or nothing if all do. */
function maskOf(source: View, where: unknown, skipsNaN: boolean): View | undefined {
  const mask = where === undefined ? undefined : toMaskOf(where, source.shape);
  if (!skipsNaN) return mask;
  const isNumber = EQUAL([source, source], { dtype: source.dtype });
  return mask ? choose(mask, isNumber, mask) : isNumber;
}

export function varianceAround(
  source: View,
  mean: View,
  where: unknown,
  { axes, keepdims, dtype, ddof, takesRoot }: SpreadAttributes,
  skipsNaN: boolean,
  out: View | undefined,
): View {
  const kept = reducedShape(source.shape, { axes, keepdims: true });
  if (!broadcastsTo(mean.shape, kept)) {
    const shapes = `${showShape(mean.shape)} does not broadcast to ${showShape(kept)}`;
    fail('ERR_ND_SHAPE', `mean of shape ${shapes}; compute it with keepdims`);
  }
  const mask = maskOf(source, where, skipsNaN);
  const wide = promoteAll([source.dtype, mean.dtype, dtypes.float64]);
  const distances = SUBTRACT([source, mean], { dtype: wide });
  // Masking before squaring keeps a NaN that is left out from reaching the gradient.
  const chosen = mask ? choose(mask, distances, scalarView(0, wide)) : distances;
  const squares = SUM([squaredMagnitude(chosen)], { axes, keepdims, ...IN_FLOAT64 });
  const counted = mask ?? scalarView(true, dtypes.bool);
  const counts = countChosen(counted, source.shape, { axes, keepdims }, dtypes.float64);
  const freedom = SUBTRACT([counts, scalarView(ddof, dtypes.float64)], IN_FLOAT64);
  const hasNone = LESS_EQUAL([freedom, scalarView(0, dtypes.float64)], IN_FLOAT64);
  const divisors = choose(hasNone, scalarView(skipsNaN ? NaN : 0, dtypes.float64), freedom);
  const variances = DIVIDE([squares, divisors], IN_FLOAT64);
  return (takesRoot ? SQRT : POSITIVE)([variances], { ...IN_FLOAT64, as: dtype }, out);
}
