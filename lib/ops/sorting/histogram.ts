import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes, requireReal } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { workingFloat } from '../../core/promotion.js';
import { sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { scalarView } from '../../primitives/support/constants.js';
import { castTo, copyOf } from '../../primitives/support/copy.js';
import { flat } from '../../primitives/support/rows.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';
import { subtract } from '../elementwise/arithmetic.js';
import { divide } from '../elementwise/division.js';
import { max, min } from '../reductions/extrema.js';
import { sum } from '../reductions/sum-prod.js';
import { readOptions, toBoolean, toCount, toInteger } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { requireList } from '../support/lists.js';
import { readAt } from '../support/read.js';
import { lookUp } from './search.js';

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

const MAX = kernel('max');
const BINCOUNT = kernel('bincount');
const HISTOGRAM = kernel('histogram');
const BIN_EDGES = kernel('binEdges');
const FIND_BINS = kernel('findBins');

/** The last inputs of a counting kernel: the weights, if there are any. */
function weightsFor(source: View, weights: unknown): View[] {
  if (weights === undefined) return [];
  const view = toView(weights);
  requireReal(view.dtype, 'weights');
  if (!sameShape(view.shape, source.shape)) {
    const shapes = `${showShape(view.shape)}, but the array has shape ${showShape(source.shape)}`;
    fail('ERR_ND_SHAPE', `weights has shape ${shapes}`);
  }
  return [flat(view, dtypes.float64)];
}

function allocateBins(count: number, weights: readonly View[]): View {
  return allocate([count], weights.length === 0 ? dtypes.int64 : dtypes.float64);
}

function largestOf(list: View): number {
  const largest = allocate([1], list.dtype);
  emit(MAX, [largest], [list]);
  return Number(readAt(largest, 0));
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
    const highest = source.size === 0 ? -1 : largestOf(source);
    if (!Number.isInteger(highest)) fail('ERR_ND_VALUE', `${highest} is not a whole number`);
    const bins = allocateBins(Math.max(highest + 1, least), extra);
    emit(BINCOUNT, [bins], [source, ...extra], [1]);
    return wrap(bins);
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
    return [0, 1].map((end) =>
      castTo(ends.restride([], [], end * ends.strides[0]), dtypes.float64),
    );
  }
  if (values.size === 0) return [0, 1].map((end) => scalarView(end, dtypes.float64));
  const x = wrap(values);
  return [min(x), max(x)].map((end) => castTo(viewOf(end), workingFloat(values.dtype)));
}

function countInEqualBins(values: View, count: number, range: unknown, weights: View[]): View[] {
  if (count < 1) fail('ERR_ND_VALUE', `bins must be at least 1, got ${count}`);
  const edges = allocate([count + 1], workingFloat(values.dtype));
  emit(BIN_EDGES, [edges], endsOf(values, range));
  const bins = allocateBins(count, weights);
  emit(HISTOGRAM, [bins], [values, castTo(edges, dtypes.float64), ...weights]);
  return [bins, edges];
}

function countBetween(values: View, given: unknown, weights: View[]): View[] {
  const edges = copyOf(requireList(toView(given), 'bins'));
  requireReal(edges.dtype, 'bins');
  if (edges.size === 0) fail('ERR_ND_SHAPE', 'bins has no edges');
  const bins = allocateBins(edges.size - 1, weights);
  emit(BINCOUNT, [bins], [lookUp(FIND_BINS, edges, values), ...weights], [0]);
  return [bins, edges];
}

function densityOf(bins: View, edges: View): NDArray {
  const wide = castTo(edges, dtypes.float64);
  const widths = subtract(wrap(wide.slice(0, 1, bins.size)), wrap(wide.slice(0, 0, bins.size)));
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
