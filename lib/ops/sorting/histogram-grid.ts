// Histograms of points with several coordinates.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import { dtypes, requireReal } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promoteAll, workingFloat } from '../../core/promotion.js';
import { isScalar } from '../../core/scalar.js';
import { checkRank, MAX_RANK, range as upTo } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { readingUserValues, wrap } from '../../memory/scope.js';
import { HISTOGRAM } from '../../primitives/sorting/histogram.js';
import { castTo, densify } from '../../primitives/support/copy.js';
import { flat } from '../../primitives/support/rows.js';
import { sliced, transposed, withoutAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toBoolean, toIntegers, toList } from '../support/arguments.js';
import { toView, toViewOfRank } from '../support/convert.js';
import { requireList } from '../support/lists.js';
import { densityOf, type EqualEdgeOf, endsOf, equalEdges, givenEdges, weightsFor } from './bins.js';

type Ranges = readonly (ArrayLike | null)[] | NDArray;

export interface HistogramddOptions<Bins = ArrayLike, Range = Ranges> {
  /**
   * How many equal bins on every axis; or a list with, for each axis, a count or increasing edges.
   * @default 10
   */
  bins?: Bins;
  /**
   * For each axis, the first and last edge of equal bins, or `null` for the default.
   * @default The least and greatest coordinate
   */
  range?: Range;
  /** What each point adds to its cell. @default One each */
  weights?: ArrayLike;
  /** Whether to scale the result so that its integral is 1. @default false */
  density?: boolean;
}

export interface Histogram2dOptions<Bins = ArrayLike, Range = Ranges>
  extends HistogramddOptions<Bins, Range> {
  /**
   * How many equal bins on both axes; or a pair with, for each axis, a count or increasing edges;
   * or three or more edges for both.
   * @default 10
   */
  bins?: Bins;
}

export interface Histogramdd<Edge extends DType> {
  hist: NDArray<'float64'>;
  /** The edges along each axis. */
  binEdges: NDArray<Edge>[];
}

export interface Histogram2d<Edge extends DType> {
  /** A row for each bin of `x`, and a column for each of `y`. */
  hist: NDArray<'float64'>;
  xEdges: NDArray<Edge>;
  yEdges: NDArray<Edge>;
}

/** Equal bins have the float dtype of their range, or of the coordinates if they have none. */
type SpreadOf<D extends DType, Range> = Range extends undefined | null
  ? EqualEdgeOf<D>
  : EqualEdgeOf<DTypeOf<Range>>;

type SpreadsOf<D extends DType, Range> = SpreadOf<
  D,
  Range extends readonly (infer Each)[] ? Each : Range
>;

type EdgeOfAxis<Bins, Spread> = Bins extends number | bigint ? Spread : DTypeOf<Bins>;

/** A list of numbers may be counts or edges, unless its type says that it is a pair. */
type EdgeOf<Bins, Spread> = Bins extends number | bigint
  ? Spread
  : Bins extends readonly [infer First, infer Second]
    ? EdgeOfAxis<First | Second, Spread>
    : Spread | DTypeOf<Bins>;

const OPTIONS = ['bins', 'range', 'weights', 'density'] as const;

const rowsOf = (x: View): View[] =>
  upTo(x.shape[0]).map((row) => withoutAxes(sliced(x, 0, row, 1), [0]));

/** An option with an entry for each axis. In an array, those are its rows or whole numbers. */
function perAxis(value: unknown, what: string, rank: number): unknown[] {
  const requireRank = (length: number): void => {
    if (length === rank) return;
    fail('ERR_ND_SHAPE', `${what} needs an entry for each of ${rank} axes, got ${length}`);
  };
  if (Array.isArray(value)) {
    const entries = toList(value, what, (entry) => entry);
    requireRank(entries.length);
    return entries;
  }
  const view = toViewOfRank(value, 1);
  requireRank(view.shape[0]);
  return view.rank === 1 && what === 'bins' ? toIntegers(value, what) : rowsOf(view).map(wrap);
}

function edgesOf(values: View, bins: unknown, range: unknown): View {
  if (typeof bins === 'object') return givenEdges(bins, range);
  const ends = endsOf(values, range);
  return equalEdges(ends, bins, workingFloat(range === undefined ? values.dtype : ends[0].dtype));
}

/** As in NumPy, the coordinates are compared in the dtype that all axes have in common. */
function toCoordinates(lists: readonly unknown[]): View[] {
  const views = lists.map((list) => requireList(toView(list), 'the coordinates of an axis'));
  const dtype = promoteAll(views.map((view) => view.dtype));
  return views.map((view) => {
    if (view.size === views[0].size) return flat(view, dtype);
    const sizes = `${views[0].size} and ${view.size}`;
    return fail('ERR_ND_SHAPE', `each axis needs as many coordinates, got ${sizes}`);
  });
}

function countInGrid(
  coordinates: readonly View[],
  options: HistogramddOptions<unknown, unknown>,
): Histogramdd<DType> {
  if (coordinates.length === 0) fail('ERR_ND_SHAPE', 'the sample has no axes');
  const { bins = 10, range } = options;
  const isDensity = toBoolean(options.density, 'density', false);
  requireReal(coordinates[0].dtype);
  const weights = weightsFor(coordinates[0], options.weights);
  const rank = coordinates.length;
  const allBins = typeof bins === 'object' ? perAxis(bins, 'bins', rank) : Array(rank).fill(bins);
  const ranges = range === undefined ? [] : perAxis(range, 'range', rank);
  const edges = coordinates.map((values, axis) =>
    edgesOf(values, allBins[axis], ranges[axis] ?? undefined),
  );
  const counts = HISTOGRAM([...coordinates, ...edges, ...weights], undefined);
  const hist = isDensity ? densityOf(counts, edges) : wrap(castTo(counts, dtypes.float64));
  return { hist: hist as NDArray<'float64'>, binEdges: edges.map((list) => wrap(list)) };
}

const holdsLists = (list: readonly unknown[]): boolean => list.length > 0 && !isScalar(list[0]);

/** The coordinates on each axis. */
function axesOf(sample: unknown): View[] {
  if (Array.isArray(sample) && readingUserValues(holdsLists, sample)) {
    const lists = toList(sample, 'the sample', (list) => list);
    if (lists.length > MAX_RANK) {
      const advice = 'a list has the coordinates of each axis; for a list of points, use array()';
      fail('ERR_ND_SHAPE', `${lists.length} axes are too many: ${advice}`);
    }
    return toCoordinates(lists);
  }
  const points = toView(sample);
  if (points.rank === 1) return [flat(points)];
  if (points.rank !== 2 || points.shape[1] === 0) {
    const shape = showShape(points.shape);
    fail(
      'ERR_ND_SHAPE',
      `the sample needs a row of coordinates for each point, got shape ${shape}`,
    );
  }
  checkRank(points.shape[1]);
  return rowsOf(densify(transposed(points)));
}

/**
 * Counts points into a grid of bins, with an axis for each coordinate. As in NumPy, `sample` is an
 * array with a row for each point, or else a JavaScript list of the coordinates on each axis, such
 * as `[x, y, z]`. Each bin includes its left edge, and the last its right edge too.
 * @example nd.histogramdd(nd.array([[0, 0], [0, 3], [4, 3]]), { bins: 2 }).hist // => [[1, 1], [0, 1]]
 * nd.histogramdd([[0, 0, 4], [0, 3, 3]], { bins: [2, 1] }).binEdges[0] // => [0, 2, 4]
 */
export const histogramdd = op(
  'histogramdd',
  <
    X extends ArrayLike,
    const Bins extends ArrayLike = number,
    Range extends Ranges | undefined = undefined,
  >(
    sample: X,
    options?: HistogramddOptions<Bins, Range>,
  ): NoInfer<Histogramdd<EdgeOf<Bins, SpreadsOf<DTypeOf<X>, Range>>>> => {
    const given = readOptions(options, OPTIONS);
    return countInGrid(axesOf(sample), given) as never;
  },
);

/** Whether `bins` is one list of edges, and not an entry for each of two axes. */
function isSharedEdges(bins: unknown): boolean {
  if (typeof bins !== 'object') return false;
  if (Array.isArray(bins)) return readingUserValues((list) => list.length > 2, bins);
  return toViewOfRank(bins, 1).shape[0] > 2;
}

/**
 * Counts the points `(x[i], y[i])` into a grid of bins. Each bin includes its left edge, and the
 * last its right edge too.
 * @example nd.histogram2d([0, 0, 4], [0, 3, 3], { bins: 2 }).hist // => [[1, 1], [0, 1]]
 * nd.histogram2d([0, 0, 4], [0, 3, 3], { bins: [1, [0, 1, 5]] }).hist // => [[1, 2]]
 */
export const histogram2d = op(
  'histogram2d',
  <
    X extends ArrayLike,
    Y extends ArrayLike,
    const Bins extends ArrayLike = number,
    Range extends Ranges | undefined = undefined,
  >(
    x: X,
    y: Y,
    options?: Histogram2dOptions<Bins, Range>,
  ): NoInfer<Histogram2d<EdgeOf<Bins, SpreadsOf<Promote<DTypeOf<X>, DTypeOf<Y>>, Range>>>> => {
    const given = readOptions(options, OPTIONS);
    const bins = isSharedEdges(given.bins) ? [given.bins, given.bins] : given.bins;
    const { hist, binEdges } = countInGrid(toCoordinates([x, y]), { ...given, bins });
    return { hist, xEdges: binEdges[0], yEdges: binEdges[1] } as never;
  },
);
