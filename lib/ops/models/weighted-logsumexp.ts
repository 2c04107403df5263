// `log(sum(b * exp(x)))`, from elementwise steps and reductions.

import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { widenHalf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import {
  ADD,
  choose,
  EQUAL,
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

const [ABS, EXP, LOG, LOG1P] = ['abs', 'exp', 'log', 'log1p'].map(elementwise);
const IS_FINITE = elementwise('isfinite');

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

/** `log(peak + rest)`, with the digits of a `rest` that is small beside a `peak` of 1. */
function logOfSum(peak: View, rest: View): View {
  const { dtype } = peak;
  const excess = ADD([SUBTRACT([peak, scalarView(1, dtype)], { dtype }), rest], { dtype });
  const isNearOne = LESS_EQUAL([ABS([excess], { dtype }), scalarView(0.5, dtype)], { dtype });
  // An excess that has rounded to -1 would make the gradient NaN.
  const near = LOG1P([choose(isNearOne, excess, scalarView(0, dtype))], { dtype });
  return choose(isNearOne, near, LOG([ADD([peak, rest], { dtype })], { dtype }));
}

/** `weights` broadcast to `x`. A negative sum gives NaN. */
export function weightedLogsumexp(
  [x, weights]: readonly [View, View],
  { axes, keepdims }: ReducedAxes,
  as: DTypeInfo,
  out: View | undefined,
): View {
  const dtype = widenHalf(as);
  const shifts = shiftsOf(x, weights, { axes, keepdims }, dtype);
  const exponents = SUBTRACT([x, shifts], { dtype });
  // A term of weight 0 is dropped only if it would be NaN, since that weight has a gradient.
  const limit = dtype === dtypes.float32 ? MAX_EXPONENT.float32 : MAX_EXPONENT.float64;
  const isTame = LESS_EQUAL([exponents, scalarView(limit, dtype)], { dtype });
  const stays = choose(weights, scalarView(true, dtypes.bool), isTame);
  const powers = EXP([choose(stays, exponents, scalarView(-Infinity, dtype))], { dtype });
  const terms = MULTIPLY([weights, powers], { dtype });
  // The terms of the largest elements are summed apart, or they would swallow the others.
  const zero = scalarView(0, dtype);
  const isPeak = EQUAL([x, shifts], { dtype });
  const [peak, rest] = [choose(isPeak, terms, zero), choose(isPeak, zero, terms)].map((part) =>
    SUM([part], { axes, keepdims, dtype }),
  );
  return ADD([logOfSum(peak, rest), reshaped(shifts, peak.shape)], { dtype, as }, out);
}
