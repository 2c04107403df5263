// `log(|sum(b * exp(x))|)` and the sum's sign, from elementwise steps that fuse with its two passes.

import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { widenHalf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import {
  ADD,
  choose,
  LESS_EQUAL,
  MULTIPLY,
  SUBTRACT,
} from '../../primitives/elementwise/common.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { type ReducedAxes, reducedShape } from '../../primitives/reductions/define.js';
import { MAX } from '../../primitives/reductions/extrema.js';
import { SUM } from '../../primitives/reductions/sum.js';
import { scalarView } from '../../primitives/support/constants.js';
import { STOP_GRADIENT } from '../../primitives/support/derivatives.js';
import { broadcasted, reshaped } from '../../primitives/support/views.js';

const [ABS, EXP, IS_FINITE, LOG, SIGN] = ['abs', 'exp', 'isfinite', 'log', 'sign'].map(elementwise);

/** The largest whole exponents that do not overflow. */
const MAX_EXPONENT = { float32: 88, float64: 709 };

/** Each lane's largest element that has a weight, or 0 if that is not finite. */
function shiftsOf(x: View, weights: View, { axes }: ReducedAxes, dtype: DTypeInfo): View {
  const zero = scalarView(0, dtype);
  if (x.size === 0) return broadcasted(zero, reducedShape(x.shape, { axes, keepdims: true }));
  const weighted = choose(weights, x, scalarView(-Infinity, dtype), dtype);
  // The result does not depend on the shift.
  const largest = STOP_GRADIENT(MAX([weighted], { axes, keepdims: true, dtype }), undefined);
  return choose(IS_FINITE([largest], { dtype }), largest, zero);
}

/** `weights` broadcast to `x`. Without `isSigned`, a negative sum gives NaN and there is no sign. */
export function weightedLogsumexp(
  [x, weights]: readonly [View, View],
  { axes, keepdims }: ReducedAxes,
  as: DTypeInfo,
  isSigned: boolean,
  out: View | undefined,
): { value: View; sign: View | undefined } {
  const dtype = widenHalf(as);
  const shifts = shiftsOf(x, weights, { axes, keepdims }, dtype);
  const exponents = SUBTRACT([x, shifts], { dtype });
  // A term of weight 0 is dropped only if it would be NaN, since that weight has a gradient.
  const limit = dtype === dtypes.float32 ? MAX_EXPONENT.float32 : MAX_EXPONENT.float64;
  const isTame = LESS_EQUAL([exponents, scalarView(limit, dtype)], { dtype });
  const stays = choose(weights, scalarView(true, dtypes.bool), isTame);
  const powers = EXP([choose(stays, exponents, scalarView(-Infinity, dtype))], { dtype });
  const totals = SUM([MULTIPLY([weights, powers], { dtype })], { axes, keepdims, dtype });
  const logs = LOG([isSigned ? ABS([totals], { dtype }) : totals], { dtype });
  return {
    sign: isSigned ? SIGN([totals], { dtype, as }) : undefined,
    value: ADD([logs, reshaped(shifts, totals.shape)], { dtype, as }, out),
  };
}
