import type { TypedArray } from '../../../types/dtype.js';
import type { DTypeOf, Results } from '../../../types/promotion.js';
import { dtypes, requireReal } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { type ArrayLike, type Integers, type NDArray, viewOf } from '../../core/ndarray.js';
import { quotientOf, realOf, widenHalf } from '../../core/promotion.js';
import { range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { CONCATENATE } from '../../primitives/shape/concatenate.js';
import { castTo } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import { popOptions, readOptions, toAxes, toInteger, unwrapScalar } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { sliceAlong } from '../support/slice-along.js';
import { inDType, laidAlong } from './samples.js';

export interface GradientOptions<A extends Integers | null = Integers | null> {
  /** The axis or the axes to take slopes along, or `null` for all of them. @default null */
  axis?: A;
  /** The slope at an end is that of a line through 2 samples, or of a parabola through 3. @default 1 */
  edgeOrder?: 1 | 2;
}

type Slopes<F> = NDArray<Results<DTypeOf<F>>['quotient']>;

/** With no `axis` the rank decides, and only the type of a plain list or a typed array tells that. */
type GradientOf<F, Axis> = Axis extends number | bigint
  ? Slopes<F>
  : Axis extends readonly unknown[] | TypedArray
    ? Slopes<F>[]
    : [F, Axis] extends [TypedArray | readonly number[], null]
      ? Slopes<F>
      : Slopes<F> | Slopes<F>[];

export interface Gradient {
  <F extends ArrayLike>(f: F, ...spacings: ArrayLike[]): GradientOf<F, null>;
  <F extends ArrayLike, A extends Integers | null = null>(
    f: F,
    ...args: [...spacings: ArrayLike[], options: GradientOptions<A>]
  ): GradientOf<F, A>;
}

/** An axis of the samples, with one distance for all of them or a coordinate for each. */
class SampledAxis {
  readonly #samples: NDArray;
  readonly #axis: number;
  readonly #spacing: NDArray;

  constructor(samples: NDArray, axis: number, spacing: NDArray) {
    this.#samples = samples;
    this.#axis = axis;
    this.#spacing = spacing;
  }

  /** The slopes of `count` lines, each from a sample to the one `reach` further on. */
  lines(start: number, count: number, reach: number): NDArray {
    return this.#rises(start, count, reach).divide(this.#fitted(this.#runs(start, count, reach)));
  }

  /** The slopes of `count` parabolas through three neighbours, at one of the three. */
  parabolas(start: number, count: number, at: 0 | 1 | 2): NDArray {
    // Each is a blend of two lines' slopes. Differences come first, so an offset costs no digits.
    const [early, late] = [this.#runs(start, count, 1), this.#runs(start + 1, count, 1)];
    const span = early.add(late);
    const ofEarly = at === 0 ? span.add(early) : at === 1 ? late : late.negative();
    const ofLate = at === 2 ? span.add(late) : at === 1 ? early : early.negative();
    const term = (first: number, share: NDArray, run: NDArray): NDArray =>
      this.#rises(first, count, 1).multiply(this.#fitted(share.divide(span).divide(run)));
    return term(start, ofEarly, early).add(term(start + 1, ofLate, late));
  }

  #rises(start: number, count: number, reach: number): NDArray {
    const from = (first: number): NDArray => sliceAlong(this.#samples, this.#axis, first, count);
    return from(start + reach).subtract(from(start));
  }

  #runs(start: number, count: number, reach: number): NDArray {
    if (this.#spacing.ndim === 0) return this.#spacing.multiply(reach);
    const from = (first: number): NDArray => sliceAlong(this.#spacing, 0, first, count);
    return from(start + reach).subtract(from(start));
  }

  /** The spacing is in float64, which must not widen the result. */
  #fitted(factors: NDArray): NDArray {
    const { dtype, rank } = viewOf(this.#samples);
    return laidAlong(inDType(factors, realOf(dtype)), this.#axis, rank);
  }
}

function toSpacings(given: readonly unknown[], source: View, axes: readonly number[]): NDArray[] {
  const views = (given.length === 0 ? [1] : given).map((spacing) => toView(spacing));
  const isShared = views.length === 1 && views[0].rank === 0;
  if (!isShared && views.length !== axes.length) {
    const expected = `one number, or a spacing for each of the axes ${showShape(axes)}`;
    fail('ERR_ND_ARGUMENT', `expected ${expected}; got ${views.length}`);
  }
  return axes.map((axis, at) => {
    const view = views[isShared ? 0 : at];
    const size = source.shape[axis];
    requireReal(view.dtype, 'a spacing');
    if (view.rank > 1 || (view.rank === 1 && view.size !== size)) {
      const expected = `a number or ${size} coordinates for axis ${axis}`;
      fail('ERR_ND_SHAPE', `expected ${expected}, got shape ${showShape(view.shape)}`);
    }
    return wrap(castTo(view, dtypes.float64));
  });
}

/** The slopes at the first sample, at those between, and at the last. */
function slopesAlong(samples: NDArray, axis: number, spacing: NDArray, order: number): NDArray[] {
  const size = samples.shape[axis];
  if (size <= order) {
    const needs = `edgeOrder ${order} needs ${order + 1} samples along axis ${axis}`;
    fail('ERR_ND_SHAPE', `${needs}, got shape ${showShape(samples.shape)}`);
  }
  const along = new SampledAxis(samples, axis, spacing);
  const inner = spacing.ndim === 0 ? along.lines(0, size - 2, 2) : along.parabolas(0, size - 2, 1);
  if (order === 1) return [along.lines(0, 1, 1), inner, along.lines(size - 2, 1, 1)];
  return [along.parabolas(0, 1, 0), inner, along.parabolas(size - 3, 1, 2)];
}

/**
 * The slopes of sampled values, by central differences. After `f` comes one distance between
 * samples, or for each axis a distance or a list of coordinates. One `axis`, or a flat `f` with none,
 * gives an array; anything else gives a list, with an array for each axis.
 * @example nd.gradient([1, 2, 4, 7]) // => [1, 1.5, 2.5, 3]
 * nd.gradient([0, 1, 9], [0, 1, 3], { edgeOrder: 2 }) // => [0, 2, 6]
 * nd.gradient([[1, 2], [5, 8]], 2) // => [[[2, 3], [2, 3]], [[0.5, 0.5], [1.5, 1.5]]]
 */
export const gradient = op(
  'gradient',
  (f: unknown, ...rest: unknown[]): NDArray | NDArray[] => {
    const options = readOptions(popOptions<GradientOptions>(rest), ['axis', 'edgeOrder']);
    const { axis = null, edgeOrder = 1 } = options;
    const order = toInteger(edgeOrder, 'edgeOrder');
    if (order !== 1 && order !== 2) fail('ERR_ND_VALUE', `edgeOrder must be 1 or 2, got ${order}`);
    const source = toView(f);
    if (source.dtype.kind === 'bool') fail('ERR_ND_DTYPE', 'not defined for bool; use astype()');
    const axes = axis === null ? range(source.rank) : toAxes(axis, source.rank);
    const dtype = quotientOf(source.dtype);
    const samples = wrap(castTo(source, widenHalf(dtype)));
    const slopes = toSpacings(rest, source, axes).map((spacing, at) => {
      const parts = slopesAlong(samples, axes[at], spacing, order).map(viewOf);
      return wrap(CONCATENATE(parts, { axis: axes[at], dtype }));
    });
    const isOne = axis === null ? source.rank === 1 : typeof unwrapScalar(axis) !== 'object';
    return isOne ? slopes[0] : slopes;
  },
  Infinity,
) as Gradient;
