// Variances and standard deviations.

import type { DType, FloatDType } from '../../../types/dtype.js';
import type { DTypeOf, RealOf } from '../../../types/promotion.js';
import { dtypes, isInexact } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { realOf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { choose, EQUAL } from '../../primitives/elementwise/common.js';
import { NANVAR, VAR } from '../../primitives/reductions/variance.js';
import { scalarView } from '../../primitives/support/constants.js';
import { castTo } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import { toNumber } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { type ReductionOptions, toReduction } from '../support/reduction.js';
import { type MeanOf, meanDType } from './accumulator.js';
import { varianceAround } from './variance-around.js';
import { masked, type WhereOptions } from './where.js';

export interface VarianceOptions<O extends DType = DType, T extends FloatDType = FloatDType>
  extends ReductionOptions<O>,
    WhereOptions {
  /** The divisor is the count less this: 0 for a population, and 1 for a sample. @default 0 */
  ddof?: number;
  /** The Array API's name for `ddof`. Give only one of the two. @default 0 */
  correction?: number;
  /**
   * The dtype of the result; the arithmetic is always in float64.
   * @default That of `x` or of its complex parts, but float64 for bools and integers
   */
  dtype?: T;
  /**
   * The value to measure from. It must broadcast to the shape that `keepdims` gives, and does not
   * change the result's dtype.
   * @default The mean of the elements
   */
  mean?: ArrayLike;
}

export type VarianceOp = <
  X extends ArrayLike,
  T extends FloatDType = Extract<RealOf<MeanOf<DTypeOf<X>>>, FloatDType>,
  O extends DType = T,
>(
  x: X,
  axisOrOptions?: AxisOr<VarianceOptions<O, T>>,
  options?: AfterAxis<VarianceOptions<O, T>>,
) => NDArray<NoInfer<O>>;

const OPTIONS = [
  'axis',
  'keepdims',
  'ddof',
  'correction',
  'dtype',
  'out',
  'where',
  'mean',
] as const;

function toCorrection({ ddof, correction }: VarianceOptions): number {
  if (ddof !== undefined && correction !== undefined) {
    fail('ERR_ND_ARGUMENT', 'ddof and correction are the same option; give only one');
  }
  if (ddof !== undefined) return toNumber(ddof, 'ddof');
  return correction === undefined ? 0 : toNumber(correction, 'correction');
}

/**
 * The input of a `nanvar` that skips just what `where` leaves out. A NaN that must not be skipped
 * becomes an infinity, which makes a variance NaN too.
 */
function withGaps(source: View, where: unknown, skipsNaN: boolean): View {
  const { dtype } = source;
  if (!isInexact(dtype)) return masked(castTo(source, dtypes.float64), where, NaN);
  if (skipsNaN) return masked(source, where, NaN);
  const isNumber = EQUAL([source, source], { dtype });
  return masked(choose(isNumber, source, scalarView(Infinity, dtype)), where, NaN);
}

function spread(name: string, measure: typeof VAR, takesRoot: boolean): VarianceOp {
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<VarianceOptions>,
      options?: AfterAxis<VarianceOptions>,
    ): NDArray => {
      const given = readAxisOptions<VarianceOptions>(axisOrOptions, options, OPTIONS);
      const { out, where, mean } = given;
      const ddof = toCorrection(given);
      const source = toView(x);
      const { axes, keepdims } = toReduction(source.shape, given.axis, given.keepdims);
      const dtype = meanDType(realOf(source.dtype), given.dtype, out);
      const attributes = { axes, keepdims, dtype, ddof, takesRoot };
      const target = toOut(out);
      const skipsNaN = measure === NANVAR;
      if (mean !== undefined) {
        const centre = toView(mean);
        return resultOf(out, varianceAround(source, centre, where, attributes, skipsNaN, target));
      }
      if (where === undefined) return resultOf(out, measure([source], attributes, target));
      return resultOf(out, NANVAR([withGaps(source, where, skipsNaN)], attributes, target));
    },
  ) as VarianceOp;
}

/**
 * The variance: the mean squared distance from the mean. A large mean costs it no digits.
 * @example nd.var([1, 2, 3, 4]) // => 1.25
 * nd.var([1e9 + 1, 1e9 + 2, 1e9 + 3], { ddof: 1 }) // => 1
 * nd.var([1, 3, 100], { where: [true, true, false] }) // => 1
 * nd.var([1, 3], { mean: 0 }) // => 5
 */
const variance = spread('var', VAR, false);

export { variance as var };

/**
 * The standard deviation: the square root of `var`.
 * @example nd.std([[1, 5], [3, 9]], 0) // => [1, 2]
 */
export const std = spread('std', VAR, true);

/**
 * The variance of the elements that are not NaN; NaN if there are no more of them than `ddof`.
 * @example nd.nanvar([1, NaN, 5]) // => 4
 */
export const nanvar = spread('nanvar', NANVAR, false);

/**
 * The square root of `nanvar`.
 * @example nd.nanstd([1, NaN, 5]) // => 2
 */
export const nanstd = spread('nanstd', NANVAR, true);
