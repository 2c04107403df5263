import type { DType } from '../../../types/dtype.js';
import type { Common, DTypeOf, Results } from '../../../types/promotion.js';
import { type DTypeInfo, isInteger, requireReal } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { promote, quotientOf } from '../../core/promotion.js';
import { isScalar } from '../../core/scalar.js';
import { checkRank, type Shape, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { reducedShape } from '../../primitives/reductions/define.js';
import {
  COMPLEX_MEDIAN,
  type PICKING_METHODS,
  picksElement,
  QUANTILE,
  QUANTILE_METHODS,
  type QuantileParameters,
  WEIGHTED_QUANTILE,
} from '../../primitives/sorting/quantile.js';
import { scalarView } from '../../primitives/support/constants.js';
import { CAST } from '../../primitives/support/copy.js';
import { flat } from '../../primitives/support/rows.js';
import { broadcasted, reshaped, transposed, withAxesLast } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { takeAlongAxis } from '../indexing/take.js';
import { toChoice } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { type ReductionOptions, requireElements, toReduction } from '../support/reduction.js';
import { alignWeights } from '../support/weights.js';

export type QuantileMethod = (typeof QUANTILE_METHODS)[number];

export interface QuantileOptions<O extends DType = DType, M extends QuantileMethod = QuantileMethod>
  extends ReductionOptions<O> {
  /**
   * How to estimate a quantile that falls between two elements: one of NumPy's methods, in
   * camelCase.
   * @default 'linear'
   */
  method?: M;
  /**
   * How much each element counts: an array with the shape of `x`, or with the sizes of the axes in
   * `axis`. None may be negative. As in NumPy, the method must then be `'invertedCdf'`.
   * @default Equal weights
   */
  weights?: ArrayLike;
}

type Quotient<D extends DType> = Results<D>['quotient'];

type QuantileOf<X, Q, M> = M extends (typeof PICKING_METHODS)[number]
  ? DTypeOf<X>
  : Quotient<Common<NDArray<Quotient<DTypeOf<X>>>, Q>>;

export type Quantile = <
  X extends ArrayLike,
  Q extends ArrayLike,
  M extends QuantileMethod = 'linear',
  O extends DType = QuantileOf<X, Q, M>,
>(
  x: X,
  q: Q,
  axisOrOptions?: AxisOr<QuantileOptions<O, M>>,
  options?: AfterAxis<QuantileOptions<O, M>>,
) => NDArray<NoInfer<O>>;

export type Median = <X extends ArrayLike, O extends DType = Quotient<DTypeOf<X>>>(
  x: X,
  axisOrOptions?: AxisOr<ReductionOptions<O>>,
  options?: AfterAxis<ReductionOptions<O>>,
) => NDArray<NoInfer<O>>;

function interpolatedDType(source: View, q: unknown, levels: View): DTypeInfo {
  const dtype = quotientOf(source.dtype);
  return isScalar(q) ? dtype : promote(dtype, levels.dtype);
}

/** A row for each lane along `axes`. */
function asRows(x: View, axes: readonly number[]): View {
  const count = (some: readonly number[]): number => sizeOf(some.map((axis) => x.shape[axis]));
  return reshaped(withAxesLast(x, axes), [count(x.otherAxes(axes)), count(axes)]);
}

/** The result of an op, from its elements in C order. */
function finished(elements: View, shape: Shape, out: unknown): NDArray {
  const result = reshaped(elements, shape);
  return resultOf(out, CAST([result], { dtype: result.dtype }, toOut(out)));
}

function toWeights({ weights, method, axis }: QuantileOptions, source: View): View | undefined {
  if (weights === undefined) return undefined;
  if (method !== 'invertedCdf') {
    fail('ERR_ND_ARGUMENT', `weights need the method 'invertedCdf', got '${method ?? 'linear'}'`);
  }
  const view = toView(weights);
  requireReal(view.dtype, 'weights');
  return alignWeights(view, source, axis);
}

/** A row for each level, with a column for each lane. */
function weightedQuantiles(
  source: View,
  weights: View,
  levels: View,
  axes: readonly number[],
  parameters: QuantileParameters,
): View {
  const lanes = asRows(source, axes);
  const places = WEIGHTED_QUANTILE([lanes, asRows(weights, axes), flat(levels)], parameters);
  return transposed(viewOf(takeAlongAxis(wrap(lanes), wrap(places))));
}

function complexMedians(source: View, options: ReductionOptions, skipsNan: boolean): NDArray {
  const reduction = toReduction(source.shape, options.axis, options.keepdims);
  const shape = reducedShape(source.shape, reduction);
  const [medians] =
    reduction.count > 0
      ? COMPLEX_MEDIAN([asRows(source, reduction.axes)], { skipsNan })
      : [broadcasted(scalarView({ re: NaN, im: NaN }, source.dtype), shape)];
  return finished(medians, shape, options.out);
}

/** `whole` is the `q` that stands for the largest element. */
function quantiles(
  source: View,
  q: unknown,
  options: QuantileOptions,
  whole: number,
  skipsNan: boolean,
): NDArray {
  const method = toChoice(options.method, 'method', QUANTILE_METHODS, 'linear');
  const levels = toView(q);
  requireReal(source.dtype);
  requireReal(levels.dtype, 'q');
  const reduction = toReduction(source.shape, options.axis, options.keepdims);
  const dtype = picksElement(method) ? source.dtype : interpolatedDType(source, q, levels);
  if (isInteger(dtype) || dtype.kind === 'bool') requireElements(source.shape, reduction);
  const { axes, keepdims } = reduction;
  checkRank(levels.rank + source.rank - (keepdims ? 0 : axes.length));
  const { out } = options;
  const weights = toWeights(options, source);
  if (weights !== undefined && source.size > 0) {
    const found = weightedQuantiles(source, weights, levels, axes, { whole, skipsNan });
    return finished(found, [...levels.shape, ...reducedShape(source.shape, reduction)], out);
  }
  const attributes = { axes, keepdims, dtype, method, whole, skipsNan };
  return resultOf(out, QUANTILE([source, levels], attributes, toOut(out)));
}

function quantileOp(name: string, whole: number, skipsNan: boolean): Quantile {
  return op(
    name,
    (
      x: unknown,
      q: unknown,
      axisOrOptions?: AxisOr<QuantileOptions>,
      options?: AfterAxis<QuantileOptions>,
    ): NDArray => {
      const given = readAxisOptions<QuantileOptions>(axisOrOptions, options, [
        'axis',
        'keepdims',
        'method',
        'out',
        'weights',
      ]);
      return quantiles(toView(x), q, given, whole, skipsNan);
    },
  ) as Quantile;
}

function medianOp(name: string, skipsNan: boolean): Median {
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<ReductionOptions>,
      options?: AfterAxis<ReductionOptions>,
    ): NDArray => {
      const given = readAxisOptions<ReductionOptions>(axisOrOptions, options, [
        'axis',
        'keepdims',
        'out',
      ]);
      const source = toView(x);
      if (source.dtype.kind === 'complex') return complexMedians(source, given, skipsNan);
      return quantiles(source, 0.5, given, 1, skipsNan);
    },
  ) as Median;
}

/**
 * The middle element, or the mean of the middle two. NaN if there is a NaN, or no element.
 * Complex numbers go by real part, then imaginary part.
 * @example nd.median([[1, 9, 2], [4, 3, 8]], 1) // => [2, 4]
 */
export const median = medianOp('median', false);

/**
 * The median of the elements that are not NaN.
 * @example nd.nanmedian([1, NaN, 4]) // => 2.5
 */
export const nanmedian = medianOp('nanmedian', true);

/**
 * The value below which the fraction `q` of the elements lie. The axes of `q` lead the result's.
 * @example nd.quantile([10, 20, 30], [0.25, 1]) // => [15, 30]
 * nd.quantile([10, 20, 30], 0.25, { method: 'lower' }) // => 10
 * nd.quantile([10, 20, 30], 0.5, { method: 'invertedCdf', weights: [1, 1, 3] }) // => 30
 */
export const quantile = quantileOp('quantile', 1, false);

/**
 * The quantiles of the elements that are not NaN.
 * @example nd.nanquantile([10, NaN, 30], 0.25) // => 15
 */
export const nanquantile = quantileOp('nanquantile', 1, true);

/**
 * As `quantile`, with `q` from 0 to 100.
 * @example nd.percentile([10, 20, 30], 75) // => 25
 */
export const percentile = quantileOp('percentile', 100, false);

/**
 * The percentiles of the elements that are not NaN.
 * @example nd.nanpercentile([10, NaN, 30], 75) // => 25
 */
export const nanpercentile = quantileOp('nanpercentile', 100, true);
