import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { type DTypeInfo, isInexact } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { realOf, widenHalf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { choose, DIVIDE } from '../../primitives/elementwise/common.js';
import { COUNT_NOT_NAN, NANSUM, SUM } from '../../primitives/reductions/sum.js';
import { scalarView } from '../../primitives/support/constants.js';
import { op } from '../../runtime/op.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { toMaskOf } from '../support/mask.js';
import { resultOf, toOut } from '../support/output.js';
import { type Reduction, type ReductionOptions, toReduction } from '../support/reduction.js';
import { type InexactDType, type MeanOf, meanDType } from './accumulator.js';
import { countChosen, masked, type WhereOptions } from './where.js';

export interface MeanOptions<O extends DType = DType, T extends InexactDType = InexactDType>
  extends ReductionOptions<O>,
    WhereOptions {
  /**
   * The dtype to compute in, and of the result.
   * @default That of `x`, but float64 for bools and integers
   */
  dtype?: T;
}

export type MeanOp = <
  X extends ArrayLike,
  T extends InexactDType = MeanOf<DTypeOf<X>>,
  O extends DType = T,
>(
  x: X,
  axisOrOptions?: AxisOr<MeanOptions<O, T>>,
  options?: AfterAxis<MeanOptions<O, T>>,
) => NDArray<NoInfer<O>>;

const OPTIONS = ['axis', 'keepdims', 'dtype', 'out', 'where'] as const;

/** The total and the count, in `dtype` or its real counterpart. */
type Terms = (source: View, where: unknown, reduction: Reduction, dtype: DTypeInfo) => View[];

const everyElement: Terms = (source, where, reduction, dtype) => {
  const attributes = { axes: reduction.axes, keepdims: reduction.keepdims, dtype };
  if (where === undefined) return [SUM([source], attributes), scalarView(reduction.count, dtype)];
  const mask = toMaskOf(where, source.shape);
  return [
    SUM([choose(mask, source, scalarView(0, source.dtype))], attributes),
    countChosen(mask, source.shape, reduction, realOf(dtype)),
  ];
};

const everyNumber: Terms = (source, where, { axes, keepdims }, dtype) => {
  const numbers = masked(source, where, NaN);
  return [
    NANSUM([numbers], { axes, keepdims, dtype }),
    COUNT_NOT_NAN([numbers], { axes, keepdims, dtype: realOf(dtype) }),
  ];
};

function meanOp(name: string, inexactTerms: Terms): MeanOp {
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<MeanOptions>,
      options?: AfterAxis<MeanOptions>,
    ): NDArray => {
      const given = readAxisOptions<MeanOptions>(axisOrOptions, options, OPTIONS);
      const { out } = given;
      const source = toView(x);
      const reduction = toReduction(source.shape, given.axis, given.keepdims);
      const dtype = meanDType(source.dtype, given.dtype, out);
      const terms = isInexact(source.dtype) ? inexactTerms : everyElement;
      const wide = widenHalf(dtype);
      const fraction = terms(source, given.where, reduction, wide);
      return resultOf(out, DIVIDE(fraction, { dtype: wide, as: dtype }, toOut(out)));
    },
  ) as MeanOp;
}

/**
 * The arithmetic mean; NaN for no elements.
 * @example nd.mean([[1, 2], [3, 5]], 0) // => [2, 3.5]
 * nd.mean([[1, 2], [3, 5]], 1, { where: [[true, true], [false, true]] }) // => [1.5, 5]
 */
export const mean = meanOp('mean', everyElement);

/**
 * The mean of the elements that are not NaN; NaN if there are none.
 * @example nd.nanmean([1, NaN, 2]) // => 1.5
 */
export const nanmean = meanOp('nanmean', everyNumber);
