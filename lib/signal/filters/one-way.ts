// Filtering forwards in time, with a state that can pass from one chunk of a signal to the next.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { readOptions, toAxis } from '../../ops/support/arguments.js';
import { toView, toViewOfRank } from '../../ops/support/convert.js';
import { broadcasted, withoutAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import {
  type Filter,
  type FilterAxisOptions,
  type FilterDType,
  type FilteredDType,
  filterOfSections,
  filterOfTransfer,
  runFilter,
  stateShape,
  steadyState,
  type TransferDType,
} from './filter.js';

export interface FilterStateOptions<Z extends ArrayLike = ArrayLike> extends FilterAxisOptions {
  /**
   * The state to start from, such as the `zf` of the chunk before. It has the shape of `x`, with one
   * element for each delay on the axis of time. An axis of channels may have size 1.
   * @default At rest
   */
  zi: Z;
}

export interface FilteredWithState<D extends DType = DType> {
  /** The filtered signal. */
  y: NDArray<D>;
  /** The state after the last sample. */
  zf: NDArray<D>;
}

export interface Sosfilt {
  <S extends ArrayLike, X extends ArrayLike, Z extends ArrayLike>(
    sos: S,
    x: X,
    options: FilterStateOptions<Z>,
  ): FilteredWithState<FilteredDType<Promote<DTypeOf<S>, DTypeOf<X>>, Z>>;
  <S extends ArrayLike, X extends ArrayLike>(
    sos: S,
    x: X,
    options?: FilterAxisOptions,
  ): NDArray<FilteredDType<DTypeOf<S>, X>>;
}

export interface Lfilter {
  <B extends ArrayLike, A extends ArrayLike, X extends ArrayLike, Z extends ArrayLike>(
    b: B,
    a: A,
    x: X,
    options: FilterStateOptions<Z>,
  ): FilteredWithState<FilteredDType<Promote<TransferDType<B, A>, DTypeOf<X>>, Z>>;
  <B extends ArrayLike, A extends ArrayLike, X extends ArrayLike>(
    b: B,
    a: A,
    x: X,
    options?: FilterAxisOptions,
  ): NDArray<FilteredDType<TransferDType<B, A>, X>>;
}

/** `zi` has an axis of stages only if the filter was given as sections. */
function toState(zi: View, filter: Filter, x: View, axis: number, hasStages: boolean): View {
  const shape = stateShape(filter, x, axis);
  const skipped = hasStages ? 0 : 1;
  const expected = shape.slice(skipped);
  const fits = (size: number, at: number): boolean =>
    size === shape[at] || (size === 1 && at !== 0 && at !== axis + 1);
  if (zi.rank !== expected.length || !zi.shape.every((size, at) => fits(size, at + skipped))) {
    const signal = `for this filter along axis ${axis} of shape ${showShape(x.shape)}`;
    const found = `got ${showShape(zi.shape)}`;
    fail('ERR_ND_SHAPE', `zi must have shape ${showShape(expected)} ${signal}, ${found}`);
  }
  return broadcasted(zi, shape);
}

function filterOneWay(
  makeFilter: (signals: readonly View[]) => Filter,
  signal: unknown,
  options: Partial<FilterStateOptions> | undefined,
  hasStages: boolean,
): NDArray | FilteredWithState {
  const { axis: givenAxis = -1, zi } = readOptions(options, ['axis', 'zi']);
  const x = toViewOfRank(signal, 1);
  const axis = toAxis(givenAxis, x.rank);
  if (zi === undefined) return wrap(runFilter(makeFilter([x]), x, axis)[0]);
  const before = toView(zi);
  const filter = makeFilter([x, before]);
  const [y, after] = runFilter(filter, x, axis, toState(before, filter, x, axis, hasStages));
  return { y: wrap(y), zf: wrap(hasStages ? after : withoutAxes(after, [0])) };
}

/**
 * Filters along an axis with second-order sections, each a row `[b0, b1, b2, a0, a1, a2]`. With `zi`
 * it returns the final state too. That has a first axis for the sections, and two delays for each.
 * @example const halving = [[1, 0, 0, 1, -0.5, 0]];
 * nd.signal.sosfilt(halving, [8, 0, 0, 0]) // => [8, 4, 2, 1]
 * const { zf } = nd.signal.sosfilt(halving, [8, 0], { zi: nd.zeros([1, 2]) });
 * nd.signal.sosfilt(halving, [0, 0], { zi: zf }).y // => [2, 1]
 */
export const sosfilt = op(
  'signal.sosfilt',
  (sos: unknown, x: unknown, options?: FilterStateOptions) =>
    filterOneWay((signals) => filterOfSections(sos, signals), x, options, true),
) as Sosfilt;

/**
 * Filters along an axis with the numerator `b` and the denominator `a`, which is 1 for a finite
 * filter. With `zi` it returns the final state too, which has one delay fewer than the longer list
 * has coefficients. A recursive filter of high order is more accurate as sections, with `sosfilt`.
 * @example nd.signal.lfilter([0.5, 0.5], 1, [2, 4, 8]) // => [1, 3, 6]
 * nd.signal.lfilter([1], [1, -0.5], [0, 0, 0], { zi: [8] }).y // => [8, 4, 2]
 */
export const lfilter = op(
  'signal.lfilter',
  (b: unknown, a: unknown, x: unknown, options?: FilterStateOptions) =>
    filterOneWay((signals) => filterOfTransfer(b, a, signals), x, options, false),
) as Lfilter;

/**
 * The state of `sosfilt` after an input that has always been 1. Times a signal's first sample, it
 * starts the filter without a transient.
 * @example nd.signal.sosfiltZi([[1, 0, 0, 1, -0.5, 0]]) // => [[1, 0]]
 */
export const sosfiltZi = op(
  'signal.sosfiltZi',
  <S extends ArrayLike>(sos: S): NDArray<FilterDType<DTypeOf<S>>> =>
    steadyState(filterOfSections(sos, [])) as NDArray<never>,
);

/**
 * The state of `lfilter` after an input that has always been 1.
 * @example nd.signal.lfilterZi([0.25, 0.5, 0.25], 1) // => [0.75, 0.25]
 */
export const lfilterZi = op(
  'signal.lfilterZi',
  <B extends ArrayLike, A extends ArrayLike>(
    b: B,
    a: A,
  ): NDArray<FilterDType<TransferDType<B, A>>> =>
    steadyState(filterOfTransfer(b, a, [])).get(0) as NDArray<never>,
);
