// Variances and standard deviations.

import type { DType, FloatDType } from '../../../types/dtype.js';
import type { DTypeOf, RealOf } from '../../../types/promotion.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { realOf } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { toNumber } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { type MeanOf, meanDType } from './accumulator.js';
import { produceReduced, type ReductionOptions, toReduction } from './axes.js';

export interface VarianceOptions<O extends DType = DType, T extends FloatDType = FloatDType>
  extends ReductionOptions<O> {
  /** The divisor is the count less this: 0 for a population, and 1 for a sample. @default 0 */
  ddof?: number;
  /** The Array API's name for `ddof`. Give only one of the two. @default 0 */
  correction?: number;
  /**
   * The dtype of the result; the arithmetic is always in float64.
   * @default That of `x` or of its complex parts, but float64 for bools and integers
   */
  dtype?: T;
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

const OPTIONS = ['axis', 'keepdims', 'ddof', 'correction', 'dtype', 'out'] as const;

function toCorrection({ ddof, correction }: VarianceOptions): number {
  if (ddof !== undefined && correction !== undefined) {
    fail('ERR_ND_ARGUMENT', 'ddof and correction are the same option; give only one');
  }
  if (ddof !== undefined) return toNumber(ddof, 'ddof');
  return correction === undefined ? 0 : toNumber(correction, 'correction');
}

function spread(name: string, kernelName: string, takesRoot: boolean): VarianceOp {
  const measure = kernel(kernelName);
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<VarianceOptions>,
      options?: AfterAxis<VarianceOptions>,
    ): NDArray => {
      const given = readAxisOptions<VarianceOptions>(axisOrOptions, options, OPTIONS);
      const { out } = given;
      const params = [toCorrection(given), Number(takesRoot)];
      const source = toView(x);
      const reduction = toReduction(source.shape, given.axis, given.keepdims);
      const dtype = meanDType(realOf(source.dtype), given.dtype, out);
      return produceReduced(out, reduction, dtype, (target) =>
        emit(measure, [target], [source], params),
      );
    },
  ) as VarianceOp;
}

/**
 * The variance: the mean squared distance from the mean. A large mean costs it no digits.
 * @example nd.var([1, 2, 3, 4]) // => 1.25
 * nd.var([1e9 + 1, 1e9 + 2, 1e9 + 3], { ddof: 1 }) // => 1
 */
const variance = spread('var', 'var', false);

export { variance as var };

/**
 * The standard deviation: the square root of `var`.
 * @example nd.std([[1, 5], [3, 9]], 0) // => [1, 2]
 */
export const std = spread('std', 'var', true);

/**
 * The variance of the elements that are not NaN; NaN if there are no more of them than `ddof`.
 * @example nd.nanvar([1, NaN, 5]) // => 4
 */
export const nanvar = spread('nanvar', 'nanvar', false);

/**
 * The square root of `nanvar`.
 * @example nd.nanstd([1, NaN, 5]) // => 2
 */
export const nanstd = spread('nanstd', 'nanvar', true);
