import type { TypedArray } from '../../../types/dtype.js';
import { requireReal } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { broadcastsTo } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { readingUserValues, wrap } from '../../memory/scope.js';
import { readOptions, toAxis, toNonNegative, toNumber } from '../../ops/support/arguments.js';
import { toView } from '../../ops/support/convert.js';
import { unravel } from '../../primitives/indexing/indices.js';
import { broadcasted, withAxesLast, withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { requireOutside } from '../../runtime/reading.js';
import { PeakSet } from './peak-set.js';

/** One limit for every sample, or an array that has one for each. A flat array lies along `axis`. */
type Limit = number | bigint | NDArray | TypedArray;

/** The least value allowed, or the least and the most, where `null` is no limit. */
export type PeakCondition = Limit | readonly [least: Limit | null, most: Limit | null];

export interface FindPeaksOptions {
  /** Limits on a peak's value. Adds `peakHeights`. @default None */
  height?: PeakCondition;
  /**
   * Limits on how far a peak lies above both its neighbours. Adds `leftThresholds` and
   * `rightThresholds`.
   * @default None
   */
  threshold?: PeakCondition;
  /** The least distance between peaks, in samples. Lower peaks give way. @default None */
  distance?: number;
  /**
   * Limits on how far the signal falls from a peak, on the side where that is less, before it rises
   * above it. Adds `prominences`, `leftBases` and `rightBases`.
   * @default None
   */
  prominence?: PeakCondition;
  /**
   * Limits on a peak's width, in samples. Adds what `prominence` does, and `widths`, `widthHeights`,
   * `leftIps` and `rightIps`.
   * @default None
   */
  width?: PeakCondition;
  /** The length of the stretch around a peak in which its bases are sought. @default The whole signal */
  wlen?: number;
  /** How far below a peak its width is measured, as a share of its prominence. @default 0.5 */
  relHeight?: number;
  /**
   * Limits on the number of samples in a flat top. Adds `plateauSizes`, `leftEdges` and `rightEdges`.
   * @default None
   */
  plateauSize?: PeakCondition;
  /**
   * The axis of time, where `x` has several. Adds `coordinates`, which has the peaks' indices on each
   * axis, as from `nonzero`.
   * @default None, for a flat `x`
   */
  axis?: number;
}

type Values<Names extends string> = Record<Names, NDArray<'float64'>>;
type Indices<Names extends string> = Record<Names, NDArray<'int64'>>;
type Prominences = Values<'prominences'> & Indices<'leftBases' | 'rightBases'>;

/** The fields that an option adds are certain only if the option is. */
type With<O, Option extends string, Fields> =
  O extends Record<Option, NonNullable<unknown>>
    ? Fields
    : Option extends keyof O
      ? Partial<Fields>
      : unknown;

export type Peaks<O = FindPeaksOptions> = Indices<'peaks'> &
  With<O, 'height', Values<'peakHeights'>> &
  With<O, 'threshold', Values<'leftThresholds' | 'rightThresholds'>> &
  With<O, 'prominence', Prominences> &
  With<O, 'width', Prominences & Values<'widths' | 'widthHeights' | 'leftIps' | 'rightIps'>> &
  With<O, 'plateauSize', Indices<'plateauSizes' | 'leftEdges' | 'rightEdges'>> &
  With<O, 'axis', { coordinates: NDArray<'int64'>[] }>;

const CONDITIONS = ['plateauSize', 'height', 'threshold', 'prominence', 'width'] as const;
const OPTIONS = [...CONDITIONS, 'distance', 'wlen', 'relHeight', 'axis'] as const;

/** The least and the most: nothing, a scalar, or an array shaped like the signals. */
type Limits = readonly (View | undefined)[];

function toLimits(condition: unknown, what: string, source: View, axis: number): Limits {
  const isPair = Array.isArray(condition);
  const given = isPair ? readingUserValues((list) => list.slice(0, 3), condition) : [condition];
  if (isPair ? given.length !== 2 : condition === null) {
    const forms = 'a number, an NDArray or [least, most]';
    fail('ERR_ND_ARGUMENT', `${what} must be ${forms}, got ${show(condition)}`);
  }
  return Array.from(given, (limit) => {
    if (limit === null) return undefined;
    const view = toView(limit);
    requireReal(view.dtype, what);
    if (view.rank === 0) return view;
    const aligned = view.rank === 1 ? withNewAxes(view, source.otherAxes([axis])) : view;
    if (!broadcastsTo(aligned.shape, source.shape)) {
      const shapes = `${showShape(view.shape)}, but x has shape ${showShape(source.shape)}`;
      fail('ERR_ND_SHAPE', `${what} has shape ${shapes} with its samples along axis ${axis}`);
    }
    return withAxesLast(broadcasted(aligned, source.shape), [axis]);
  });
}

/** Keeps the peaks whose measures all lie within the limits. */
function keepWithin(peaks: PeakSet, limits: Limits, ...measures: NDArray[]): void {
  const checks = limits.flatMap((limit, side) => {
    if (limit === undefined) return [];
    const bound = limit.rank === 0 ? wrap(limit) : wrap(limit).take(peaks.positions);
    return measures.map((x): NDArray => (side === 0 ? x.greaterEqual(bound) : x.lessEqual(bound)));
  });
  if (checks.length > 0) peaks.keep(checks.reduce((all, check) => all.logicalAnd(check)));
}

function toDistance(value: unknown): number {
  const distance = toNumber(value, 'distance');
  if (distance >= 1) return Math.ceil(distance);
  return fail('ERR_ND_VALUE', `distance must be at least 1, got ${distance}`);
}

function toReach(wlen: unknown): number {
  const length = wlen === undefined ? Infinity : toNumber(wlen, 'wlen');
  if (length > 1) return Math.floor(Math.ceil(length) / 2);
  return fail('ERR_ND_VALUE', `wlen must be above 1, got ${length}`);
}

/**
 * The indices of the samples that are above both their neighbours, as `peaks`. A flat top counts
 * once, at its middle. Each condition drops some peaks, and adds its measures to the result.
 * @example nd.signal.findPeaks([0, 3, 1, 2, 2, 2, 0]).peaks // => [1n, 4n]
 * nd.signal.findPeaks([0, 3, 1, 2, 2, 2, 0], { prominence: 2 }).prominences // => [3]
 */
export const findPeaks = op(
  'findPeaks',
  <O extends FindPeaksOptions = Record<never, never>>(x: ArrayLike, options?: O): Peaks<O> => {
    requireOutside('vmap', 'the number of peaks depends on values', 'call it on the result');
    const given: FindPeaksOptions = readOptions<FindPeaksOptions>(options, OPTIONS);
    const source = toView(x);
    requireReal(source.dtype);
    if (given.axis === undefined && source.rank !== 1) {
      fail('ERR_ND_SHAPE', `needs a flat x or an axis, got shape ${showShape(source.shape)}`);
    }
    const axis = given.axis === undefined ? 0 : toAxis(given.axis, source.rank);
    const [plateauSize, height, threshold, prominence, width] = CONDITIONS.map((name) =>
      given[name] === undefined ? undefined : toLimits(given[name], name, source, axis),
    );
    const distance = given.distance === undefined ? undefined : toDistance(given.distance);
    const reach = toReach(given.wlen);
    const relHeight = toNonNegative(given.relHeight, 'relHeight', 0.5);

    // The order is SciPy's. It matters, since a peak that is dropped early displaces no other.
    const signals = withAxesLast(source, [axis]);
    const peaks = new PeakSet(signals);
    if (plateauSize) keepWithin(peaks, plateauSize, peaks.measurePlateaus());
    if (height) keepWithin(peaks, height, peaks.measureHeights());
    if (threshold) keepWithin(peaks, threshold, ...peaks.measureThresholds());
    if (distance) peaks.thin(distance);
    if (prominence || width) keepWithin(peaks, prominence ?? [], peaks.measureProminences(reach));
    if (width) keepWithin(peaks, width, peaks.measureWidths(relHeight));

    const found = { peaks: peaks.indicesOf(peaks.positions), ...peaks.measures };
    if (given.axis === undefined) return found as Peaks<O>;
    const moved = unravel(viewOf(peaks.positions), signals.shape).map((view) => wrap(view).copy());
    const coordinates = moved.slice(0, -1).toSpliced(axis, 0, moved[moved.length - 1]);
    return { ...found, coordinates } as Peaks<O>;
  },
);
