import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes, requireReal } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { workingFloat } from '../../core/promotion.js';
import { sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import type { ReductionAttributes } from '../../primitives/reductions/define.js';
import { MAX, MIN } from '../../primitives/reductions/extrema.js';
import { BIN_EDGES, BINCOUNT, HISTOGRAM } from '../../primitives/sorting/histogram.js';
import { FIND_BINS } from '../../primitives/sorting/search.js';
import { scalarView } from '../../primitives/support/constants.js';
import { castTo, copyOf } from '../../primitives/support/copy.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { flat } from '../../primitives/support/rows.js';
import { sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';
import { subtract } from '../elementwise/arithmetic.js';
import { divide } from '../elementwise/division.js';
import { sum } from '../reductions/sum-prod.js';
import { readOptions, toBoolean, toCount, toInteger } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { requireList } from '../support/lists.js';
import { readAt } from '../support/read.js';

export interface BincountOptions<Weights = ArrayLike> {
  /** What each element adds to its bin. @default One each */
  weights?: Weights;
  /** The least number of bins. @default 0 */
  minlength?: number;
}

export interface HistogramOptions<Bins = ArrayLike, Weights = ArrayLike, Density = boolean> {
  /** How many equal bins; or the edges of the bins, increasing. @default 10 */
  bins?: Bins;
  /** The first and last edge of equal bins. @default The least and greatest element */
  range?: readonly ArrayLike[] | NDArray;
  /** What each element adds to its bin. @default One each */
  weights?: Weights;
  /** Whether to scale the result so that its integral is 1. @default false */
  density?: Density;
}

export interface Histogram<Count extends DType, Edge extends DType> {
  hist: NDArray<Count>;
  /** One more than there are bins. */
  binEdges: NDArray<Edge>;
}

type CountOf<Weights, Density = false> = Density extends true
  ? 'float64'
  : Weights extends undefined
    ? 'int64'
    : 'float64';

type EqualEdgeOf<D extends DType> = D extends 'float16' | 'bfloat16' | 'float32'
  ? 'float32'
  : 'float64';

type EdgeOf<X, Bins> = Bins extends number | bigint ? EqualEdgeOf<DTypeOf<X>> : DTypeOf<Bins>;

/** The last inputs of a primitive that counts: the weights, if there are any. */
function weightsFor(source: View, weights: unknown): View[] {
  if (weights === undefined) return [];
  const view = toView(weights);
  requireReal(view.dtype, 'weights');
  if (!sameShape(view.shape, source.shape)) {
    const shapes = `${showShape(view.shape)}, but the array has shape ${showShape(source.shape)}`;
    fail('ERR_ND_SHAPE', `weights has shape ${shapes}`);
  }
  return [view];
}

function extremeOf(extreme: Apply<ReductionAttributes>, list: View): View {
  return extreme([list], { axes: [0], keepdims: true, dtype: list.dtype });
}

/**
 * How often each of 0, 1, 2 and so on occurs in a list of whole numbers.
 * @example nd.bincount([1, 3, 1]) // => [0n, 2n, 0n, 1n]
 * nd.bincount([0, 0], { weights: [0.5, 2], minlength: 2 }) // => [2.5, 0]
 */
export const bincount = op(
  'bincount',
  <Weights extends ArrayLike | undefined = undefined>(
    x: ArrayLike,
    options?: BincountOptions<Weights>,
  ): NDArray<NoInfer<CountOf<Weights>>> => {
    requireEager('the number of bins depends on values', 'use histogram with bins and a range');
    const { weights, minlength = 0 } = readOptions(options, ['weights', 'minlength']);
    const least = toCount(minlength, 'minlength');
    const source = flat(requireList(toView(x), 'the array'));
    requireReal(source.dtype);
    const extra = weightsFor(source, weights);
    const highest = source.size === 0 ? -1 : Number(readAt(extremeOf(MAX, source), 0));
    if (!Number.isInteger(highest)) fail('ERR_ND_VALUE', `${highest} is not a whole number`);
    const count = Math.max(highest + 1, least);
    return wrap(BINCOUNT([source, ...extra], { count, isStrict: true }));
  },
);

/** The first and last edge, in the dtype that NumPy spreads the others in. */
function endsOf(values: View, range: unknown): View[] {
  if (range !== undefined) {
    const ends = toView(range);
    requireReal(ends.dtype, 'range');
    if (!sameShape(ends.shape, [2])) {
      fail('ERR_ND_SHAPE', `range must be two numbers, got shape ${showShape(ends.shape)}`);
    }
    return [0, 1].map((end) => castTo(sliced(ends, 0, end, 1), dtypes.float64));
  }
  if (values.size === 0) return [0, 1].map((end) => scalarView(end, dtypes.float64));
  const extremes = [extremeOf(MIN, values), extremeOf(MAX, values)];
  return extremes.map((end) => castTo(end, workingFloat(values.dtype)));
}

function countInEqualBins(values: View, count: number, range: unknown, weights: View[]): View[] {
  if (count < 1) fail('ERR_ND_VALUE', `bins must be at least 1, got ${count}`);
  const edges = BIN_EDGES(endsOf(values, range), { count, dtype: workingFloat(values.dtype) });
  return [HISTOGRAM([values, edges, ...weights], undefined), edges];
}

function countBetween(values: View, given: unknown, weights: View[]): View[] {
  const edges = copyOf(requireList(toView(given), 'bins'));
  requireReal(edges.dtype, 'bins');
  if (edges.size === 0) fail('ERR_ND_SHAPE', 'bins has no edges');
  const bins = FIND_BINS([edges, values], undefined);
  return [BINCOUNT([bins, ...weights], { count: edges.size - 1, isStrict: false }), edges];
}

function densityOf(bins: View, edges: View): NDArray {
  const wide = castTo(edges, dtypes.float64);
  const widths = subtract(wrap(sliced(wide, 0, 1, bins.size)), wrap(sliced(wide, 0, 0, bins.size)));
  return divide(divide(wrap(bins), widths), sum(wrap(bins)));
}

/**
 * Counts the elements into bins. Each bin includes its left edge, and the last its right edge too.
 * @example nd.histogram([1, 2, 2, 5], { bins: 2 }).hist // => [3n, 1n]
 * nd.histogram([1, 2, 2, 5], { bins: 2, range: [0, 4] }).binEdges // => [0, 2, 4]
 */
export const histogram = op(
  'histogram',
  <
    X extends ArrayLike,
    Bins extends ArrayLike = number,
    Weights extends ArrayLike | undefined = undefined,
    Density extends boolean = false,
  >(
    x: X,
    options?: HistogramOptions<Bins, Weights, Density>,
  ): NoInfer<Histogram<CountOf<Weights, Density>, EdgeOf<X, Bins>>> => {
    const given = readOptions(options, ['bins', 'range', 'weights', 'density']);
    const { bins = 10, range } = given;
    const isDensity = toBoolean(given.density, 'density', false);
    const source = toView(x);
    requireReal(source.dtype);
    const weights = weightsFor(source, given.weights);
    const hasEdges = typeof bins === 'object';
    if (hasEdges && range !== undefined) {
      fail('ERR_ND_ARGUMENT', `range ${show(range)} cannot be used with edges as bins`);
    }
    const [counts, edges] = hasEdges
      ? countBetween(flat(source), bins, weights)
      : countInEqualBins(flat(source), toInteger(bins, 'bins'), range, weights);
    const hist = isDensity ? densityOf(counts, edges) : wrap(counts);
    return { hist, binEdges: wrap(edges) } as never;
  },
);
