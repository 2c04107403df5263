import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote, quotientOf, widenHalf } from '../../core/promotion.js';
import { DIVIDE, MULTIPLY } from '../../primitives/elementwise/common.js';
import { CHECK_WEIGHTS } from '../../primitives/reductions/average.js';
import { SUM } from '../../primitives/reductions/sum.js';
import { op } from '../../runtime/op.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { type ReductionOptions, toReduction } from '../support/reduction.js';
import { alignWeights } from '../support/weights.js';
import type { InexactDType, MeanOf } from './accumulator.js';
import { mean } from './mean.js';

export interface AverageOptions<O extends DType = DType, W extends ArrayLike = ArrayLike>
  extends ReductionOptions<O> {
  /**
   * The weight of each element: an array with the shape of `x`, or with the sizes of the axes in
   * `axis`.
   * @default Equal weights
   */
  weights?: W;
}

const OPTIONS = ['axis', 'weights', 'keepdims', 'out'] as const;

/**
 * The weighted mean, or without `weights` the plain one. Weights that sum to zero are an error.
 * @example nd.average([1, 2, 4], { weights: [2, 1, 1] }) // => 2
 * nd.average([[1, 5], [3, 7]], { axis: 1, weights: [3, 1] }) // => [2, 4]
 */
export const average = op(
  'average',
  <
    X extends ArrayLike,
    W extends ArrayLike = X,
    O extends DType = Promote<MeanOf<DTypeOf<X>>, DTypeOf<W>>,
  >(
    x: X,
    axisOrOptions?: AxisOr<AverageOptions<O, W>>,
    options?: AfterAxis<AverageOptions<O, W>>,
  ): NDArray<NoInfer<O>> => {
    const { axis, weights, keepdims, out } = readAxisOptions<AverageOptions<O, W>>(
      axisOrOptions,
      options,
      OPTIONS,
    );
    if (weights === undefined) return mean<ArrayLike, InexactDType, O>(x, { axis, keepdims, out });
    const source = toView(x);
    const reduction = toReduction(source.shape, axis, keepdims);
    const factors = alignWeights(toView(weights), source, axis);
    const dtype = promote(quotientOf(source.dtype), factors.dtype);
    const wide = widenHalf(dtype);
    const attributes = { axes: reduction.axes, keepdims: reduction.keepdims, dtype: wide };
    const divisors = CHECK_WEIGHTS([SUM([factors], attributes)], undefined);
    const totals = SUM([MULTIPLY([source, factors], { dtype: wide })], attributes);
    return resultOf(out, DIVIDE([totals, divisors], { dtype: wide, as: dtype }, toOut(out)));
  },
);
