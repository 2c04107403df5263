import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes, requireReal } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { workingFloat } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { MAX } from '../../primitives/reductions/extrema.js';
import { BINCOUNT, HISTOGRAM } from '../../primitives/sorting/histogram.js';
import { castTo } from '../../primitives/support/copy.js';
import { flat } from '../../primitives/support/rows.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';
import { readOptions, toBoolean, toChoice, toCount } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { requireList } from '../support/lists.js';
import { readAt } from '../support/read.js';
import { BIN_RULES, type BinRule, countByRule } from './bin-rules.js';
import {
  densityOf,
  type EqualEdgeOf,
  endsOf,
  equalEdges,
  extremeOf,
  givenEdges,
  weightsFor,
} from './bins.js';

export interface BincountOptions<Weights = ArrayLike> {
  /** What each element adds to its bin. @default One each */
  weights?: Weights;
  /** The least number of bins. @default 0 */
  minlength?: number;
}

export interface HistogramOptions<
  Bins = ArrayLike | BinRule,
  Weights = ArrayLike,
  Density = boolean,
> {
  /**
   * How many equal bins; or the edges of the bins, increasing; or one of NumPy's rules for choosing
   * how many: `'auto'`, `'fd'`, `'doane'`, `'scott'`, `'stone'`, `'rice'`, `'sturges'` or `'sqrt'`.
   * A rule takes no `weights`, and cannot be used inside `compile` or `offload`.
   * @default 10
   */
  bins?: Bins;
  /** The first and last edge of equal bins. @default The least and greatest element */
  range?: readonly ArrayLike[] | NDArray;
  /** What each element adds to its bin. @default One each */
  weights?: Weights;
  /** Whether to scale the result so that its integral is 1. @default false */
  density?: Density;
}

export interface BinEdgesOptions<Bins = ArrayLike | BinRule>
  extends Pick<HistogramOptions<Bins>, 'bins' | 'range'> {
  /** Accepted as in NumPy, but changes nothing. @default One each */
  weights?: ArrayLike;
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

type EdgeOf<X, Bins> = Bins extends number | bigint | BinRule
  ? EqualEdgeOf<DTypeOf<X>>
  : DTypeOf<Bins>;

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

/** The inputs of `HISTOGRAM`: the values, the edges, and the weights if there are any. */
function inputsFor(x: unknown, options: BinEdgesOptions<unknown>): View[] {
  const { bins = 10, range } = options;
  const source = toView(x);
  requireReal(source.dtype);
  const weights = weightsFor(source, options.weights);
  const values = flat(source);
  if (typeof bins === 'object') return [values, givenEdges(bins, range), ...weights];

  const rule = typeof bins === 'string' ? toChoice(bins, 'bins', BIN_RULES) : undefined;
  if (rule !== undefined && weights.length > 0) {
    fail(
      'ERR_ND_ARGUMENT',
      `the rule '${rule}' takes no weights; give bins as a number or as edges`,
    );
  }
  const hasRange = range !== undefined;
  const ends = endsOf(values, range).map((end) => (hasRange ? castTo(end, dtypes.float64) : end));
  const count = rule === undefined ? bins : countByRule(rule, values, ends, hasRange);
  return [values, equalEdges(ends, count, workingFloat(values.dtype)), ...weights];
}

/**
 * Counts the elements into bins. Each bin includes its left edge, and the last its right edge too.
 * @example nd.histogram([1, 2, 2, 5], { bins: 2 }).hist // => [3n, 1n]
 * nd.histogram([1, 2, 2, 5], { bins: 2, range: [0, 4] }).binEdges // => [0, 2, 4]
 * nd.histogram([1, 2, 2, 5], { bins: 'sturges' }).hist // => [3n, 0n, 1n]
 */
export const histogram = op(
  'histogram',
  <
    X extends ArrayLike,
    Bins extends ArrayLike | BinRule = number,
    Weights extends ArrayLike | undefined = undefined,
    Density extends boolean = false,
  >(
    x: X,
    options?: HistogramOptions<Bins, Weights, Density>,
  ): NoInfer<Histogram<CountOf<Weights, Density>, EdgeOf<X, Bins>>> => {
    const given = readOptions(options, ['bins', 'range', 'weights', 'density']);
    const isDensity = toBoolean(given.density, 'density', false);
    const inputs = inputsFor(x, given);
    const counts = HISTOGRAM(inputs, undefined);
    const hist = isDensity ? densityOf(counts, [inputs[1]]) : wrap(counts);
    return { hist, binEdges: wrap(inputs[1]) } as never;
  },
);

/**
 * The edges that `histogram` would use, without counting. Several histograms can then share them.
 * @example nd.histogramBinEdges([0, 1, 1, 6], { bins: 'sqrt' }) // => [0, 3, 6]
 */
export const histogramBinEdges = op(
  'histogramBinEdges',
  <X extends ArrayLike, Bins extends ArrayLike | BinRule = number>(
    x: X,
    options?: BinEdgesOptions<Bins>,
  ): NDArray<NoInfer<EdgeOf<X, Bins>>> =>
    wrap(inputsFor(x, readOptions(options, ['bins', 'range', 'weights']))[1]),
);
