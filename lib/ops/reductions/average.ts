import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { promote, quotientOf, widenHalf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { DIVIDE, MULTIPLY } from '../../primitives/elementwise/common.js';
import { CHECK_WEIGHTS } from '../../primitives/reductions/average.js';
import { SUM } from '../../primitives/reductions/sum.js';
import { scalarView } from '../../primitives/support/constants.js';
import { FILL } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import { toBoolean } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { type Reduction, type ReductionOptions, toReduction } from '../support/reduction.js';
import { alignWeights } from '../support/weights.js';
import type { MeanOf } from './accumulator.js';
import { mean } from './mean.js';

export interface AverageOptions<
  O extends DType = DType,
  W extends ArrayLike = ArrayLike,
  R extends boolean = boolean,
> extends ReductionOptions<O> {
  /**
   * The weight of each element: an array with the shape of `x`, or with the sizes of the axes in
   * `axis`.
   * @default Equal weights
   */
  weights?: W;
  /** Whether the result is `{ average, sumOfWeights }`, two arrays of one shape. @default false */
  returned?: R;
}

/** `D` is the dtype that is computed in, and `O` that of `out`. */
type Averaged<D extends DType, O extends DType, R extends boolean> = R extends true
  ? { average: NDArray<O>; sumOfWeights: NDArray<D> }
  : NDArray<O>;

const OPTIONS = ['axis', 'weights', 'keepdims', 'out', 'returned'] as const;

interface Quotient {
  readonly result: NDArray;
  /** They broadcast to the result. */
  readonly divisors: View;
  /** The result's, unless `out` has another. */
  readonly dtype: DTypeInfo;
}

function plain(
  source: View,
  { axes, keepdims, count }: Reduction,
  { out }: AverageOptions,
): Quotient {
  const result = mean(wrap(source), { axis: axes, keepdims, out });
  return { result, divisors: scalarView(count, dtypes.float64), dtype: quotientOf(source.dtype) };
}

function weighted(
  source: View,
  { axes, keepdims }: Reduction,
  { axis, weights, out }: AverageOptions,
): Quotient {
  const factors = alignWeights(toView(weights), source, axis);
  const dtype = promote(quotientOf(source.dtype), factors.dtype);
  const wide = widenHalf(dtype);
  const attributes = { axes, keepdims, dtype: wide };
  const divisors = CHECK_WEIGHTS([SUM([factors], attributes)], undefined);
  const totals = SUM([MULTIPLY([source, factors], { dtype: wide })], attributes);
  const result = resultOf(out, DIVIDE([totals, divisors], { dtype: wide, as: dtype }, toOut(out)));
  return { result, divisors, dtype };
}

/**
 * The weighted mean, or without `weights` the plain one. Weights that sum to zero are an error.
 * @example nd.average([1, 2, 4], { weights: [2, 1, 1] }) // => 2
 * nd.average([[1, 5], [3, 7]], { axis: 1, weights: [3, 1] }) // => [2, 4]
 * nd.average([1, 4], { weights: [2, 1], returned: true }).sumOfWeights // => 3
 */
export const average = op(
  'average',
  <
    X extends ArrayLike,
    W extends ArrayLike = X,
    O extends DType = Promote<MeanOf<DTypeOf<X>>, DTypeOf<W>>,
    R extends boolean = false,
  >(
    x: X,
    axisOrOptions?: AxisOr<AverageOptions<O, W, R>>,
    options?: AfterAxis<AverageOptions<O, W, R>>,
  ): Averaged<Promote<MeanOf<DTypeOf<X>>, DTypeOf<W>>, NoInfer<O>, R> => {
    const given = readAxisOptions<AverageOptions>(axisOrOptions, options, OPTIONS);
    const returned = toBoolean(given.returned, 'returned', false);
    const source = toView(x);
    const reduction = toReduction(source.shape, given.axis, given.keepdims);
    const { result, divisors, dtype } = (given.weights === undefined ? plain : weighted)(
      source,
      reduction,
      given,
    );
    if (!returned) return result as never;
    const sumOfWeights = wrap(FILL([divisors], { shape: viewOf(result).shape, dtype }));
    return { average: result, sumOfWeights } as never;
  },
);
