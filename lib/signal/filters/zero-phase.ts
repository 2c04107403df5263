// Filtering forwards and then backwards, which cancels the filter's delay.

import type { DTypeOf } from '../../../types/promotion.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { arange } from '../../ops/creation/ranges.js';
import { flipped } from '../../ops/shape/reorder.js';
import { readOptions, toAxis, toChoice, toCount } from '../../ops/support/arguments.js';
import { toViewOfRank } from '../../ops/support/convert.js';
import { copyOf } from '../../primitives/support/copy.js';
import { reshaped, sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import {
  type Filter,
  type FilterAxisOptions,
  type FilteredDType,
  filterOfSections,
  filterOfTransfer,
  runFilter,
  stateShape,
  steadyState,
  type TransferDType,
} from './filter.js';

export interface ZeroPhaseOptions extends FilterAxisOptions {
  /**
   * How the signal is extended: `'odd'` turns it about each end sample, `'even'` mirrors it there,
   * `'constant'` repeats that sample, and `null` adds nothing.
   * @default 'odd'
   */
  padtype?: 'odd' | 'even' | 'constant' | null;
  /**
   * How many samples to add at each end. The signal must be longer than this.
   * @default Three times one more than the filter's order
   */
  padlen?: number;
}

const PAD_TYPES = ['odd', 'even', 'constant'] as const;

/** The distance from the signal's end of each added sample, going outwards. */
function distancesUpTo(padlen: number, length: number): NDArray {
  if (length <= padlen) {
    const found = `the signal has ${length} samples along its axis`;
    fail('ERR_ND_SHAPE', `${found}, but must have more than padlen, which is ${padlen}`);
  }
  return arange(1, padlen + 1, { dtype: 'int64' });
}

function distancesForTransfer({ coefficients }: Filter, length: number): NDArray {
  return distancesUpTo(3 * coefficients.shape[2], length);
}

/**
 * First-order sections lower the order, and under `compile` their number is not known yet. So this
 * pads for the full order, and repeats the outermost sample that the true order asks for. A filter
 * that starts in the steady state for that sample stays in it meanwhile.
 */
function distancesForSections({ coefficients }: Filter, length: number): NDArray {
  const longest = 3 * (2 * coefficients.shape[0] + 1);
  const firstOrders = wrap(coefficients).get(':', ':', 2).equal(0).sum(0).min();
  const padlen = firstOrders.multiply(-3).add(longest);
  if (length <= longest) return distancesUpTo(toCount(padlen, 'padlen'), length);
  return distancesUpTo(longest, length).minimum(padlen);
}

function filterBothWays(
  makeFilter: (signals: readonly View[]) => Filter,
  usualDistances: (filter: Filter, length: number) => NDArray,
  signal: unknown,
  options: ZeroPhaseOptions | undefined,
): NDArray<never> {
  const given = readOptions(options, ['axis', 'padtype', 'padlen']);
  const padtype =
    given.padtype === null ? null : toChoice(given.padtype, 'padtype', PAD_TYPES, 'odd');
  const chosen = given.padlen === undefined ? undefined : toCount(given.padlen, 'padlen');
  const padlen = padtype === null ? 0 : chosen;
  const x = toViewOfRank(signal, 1);
  const axis = toAxis(given.axis === undefined ? -1 : given.axis, x.rank);
  const filter = makeFilter([x]);
  const length = x.shape[axis];
  const distances =
    padlen === undefined ? usualDistances(filter, length) : distancesUpTo(padlen, length);

  const pick = (from: View, at: NDArray): NDArray => wrap(from).take(at, { axis });
  /** The samples beyond the start of `from`, going outwards. */
  const beyond = (from: View): View => {
    const mirrored = pick(from, padtype === 'constant' ? distances.multiply(0) : distances);
    if (padtype !== 'odd') return viewOf(mirrored);
    const end = wrap(copyOf(sliced(from, axis, 0, 1), filter.dtype));
    return viewOf(end.multiply(2).subtract(mirrored));
  };
  const oneChannel = stateShape(filter, x, axis).map((size, at) =>
    at === 0 || at === axis + 1 ? size : 1,
  );
  const steady = wrap(reshaped(viewOf(steadyState(filter)), oneChannel));
  /** Filters `body`, after the samples that lie beyond its start. */
  const pass = (outwards: View, body: View): View[] => {
    const lead = flipped(outwards, axis);
    const first = sliced(distances.size > 0 ? lead : body, axis, 0, 1);
    const [, state] = runFilter(filter, lead, axis, viewOf(steady.multiply(wrap(first))));
    return runFilter(filter, body, axis, state);
  };

  const [forwards, state] = pass(beyond(x), x);
  const [tail] = runFilter(filter, beyond(flipped(x, axis)), axis, state);
  const [backwards] = pass(viewOf(pick(tail, distances.subtract(1))), flipped(forwards, axis));
  return wrap(copyOf(flipped(backwards, axis)));
}

/**
 * Applies second-order sections forwards and then backwards. Nothing is delayed, and the gain at each
 * frequency is squared.
 * @example const sos = nd.signal.butter(2, 0.2);
 * const spike = nd.arange(41).equal(20);
 * nd.signal.sosfiltfilt(sos, spike).argmax() // => 20n
 */
export const sosfiltfilt = op(
  'signal.sosfiltfilt',
  <S extends ArrayLike, X extends ArrayLike>(
    sos: S,
    x: X,
    options?: ZeroPhaseOptions,
  ): NDArray<FilteredDType<DTypeOf<S>, X>> =>
    filterBothWays((signals) => filterOfSections(sos, signals), distancesForSections, x, options),
);

/**
 * As `sosfiltfilt`, for a numerator and a denominator.
 * @example nd.signal.filtfilt([0.5, 0.5], 1, [0, 0, 0, 4, 0, 0, 0]) // => [0, 0, 1, 2, 1, 0, 0]
 */
export const filtfilt = op(
  'signal.filtfilt',
  <B extends ArrayLike, A extends ArrayLike, X extends ArrayLike>(
    b: B,
    a: A,
    x: X,
    options?: ZeroPhaseOptions,
  ): NDArray<FilteredDType<TransferDType<B, A>, X>> =>
    filterBothWays((signals) => filterOfTransfer(b, a, signals), distancesForTransfer, x, options),
);
