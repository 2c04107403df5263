// Estimates of how a signal's power is spread over frequencies.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import type { SignalOf } from '../../fft/passes.js';
import { wrap } from '../../memory/scope.js';
import { median } from '../../ops/sorting/quantile.js';
import { readOptions, toChoice } from '../../ops/support/arguments.js';
import { sliceAlong } from '../../ops/support/slice-along.js';
import { CONCATENATE } from '../../primitives/shape/concatenate.js';
import { MEAN_POWER } from '../../primitives/signal/mean-power.js';
import { movedAxis } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import {
  type Analysis,
  type AnalysisOptions,
  frequenciesOf,
  type SegmentOptions,
  type TaperOptions,
  taperFor,
  toAnalysis,
  toLength,
  toSignals,
} from './options.js';
import { segmentPowers } from './segment-spectra.js';

export interface PowerOptions extends AnalysisOptions {
  /**
   * `'density'` gives power for each unit of frequency, whose integral is the signal's mean square.
   * With `'spectrum'`, a tone's peak is its own mean square.
   * @default 'density'
   */
  scaling?: 'density' | 'spectrum';
}

export interface WelchOptions extends SegmentOptions, PowerOptions {
  /** How the segments' powers are combined. The median ignores short bursts. @default 'mean' */
  average?: 'mean' | 'median';
}

export interface PeriodogramOptions extends TaperOptions, PowerOptions {}

export interface PowerSpectrum<D extends DType = DType> {
  frequencies: NDArray<'float64'>;
  /** Shaped like the input, with the frequencies in place of time. */
  power: NDArray<SignalOf<D>>;
}

const SHARED = ['fs', 'window', 'nfft', 'detrend', 'returnOnesided', 'scaling', 'axis'] as const;

/** The expected median of `count` powers of noise, over their mean: 1 - 1/2 + 1/3 - …, to an odd term. */
function medianBias(count: number): number {
  // From here on, the rest of the series is one term, to all the digits of a double.
  if (count > 2 ** 17) return Math.log(2) + 1 / (2 * (count - 1 + (count % 2)) + 1);
  let bias = 1;
  for (let odd = 3; odd <= count; odd += 2) bias -= 1 / (odd * (odd - 1));
  return bias;
}

function meanPower(signals: NDArray, taper: NDArray, how: Analysis): NDArray {
  const { step, nfft, trend, isOnesided } = how;
  return wrap(MEAN_POWER([viewOf(signals), viewOf(taper)], { step, nfft, trend, isOnesided }));
}

function medianPower(signals: NDArray, taper: NDArray, how: Analysis): NDArray {
  const powers = segmentPowers(signals, taper, how);
  return median(powers, -2).divide(medianBias(powers.shape[powers.ndim - 2]));
}

/** Puts the frequencies on `axis`, and doubles those that stand for their negatives too. */
function folded(power: NDArray, axis: number, { isOnesided, nfft }: Analysis): NDArray {
  const moved = wrap(movedAxis(viewOf(power), power.ndim - 1, axis));
  const paired = isOnesided ? Math.ceil(nfft / 2) - 1 : 0;
  const parts = [
    sliceAlong(moved, axis, 0, 1),
    sliceAlong(moved, axis, 1, paired).multiply(2),
    sliceAlong(moved, axis, 1 + paired, moved.shape[axis] - 1 - paired),
  ];
  return wrap(CONCATENATE(parts.map(viewOf), { axis, dtype: viewOf(power).dtype }));
}

function estimate<D extends DType>(
  signals: NDArray,
  axis: number,
  options: WelchOptions,
): PowerSpectrum<D> {
  const scaling = toChoice(options.scaling, 'scaling', ['density', 'spectrum'], 'density');
  const average = toChoice(options.average, 'average', ['mean', 'median'], 'mean');
  const how = toAnalysis(options, signals, 'constant');
  const taper = taperFor(signals, how, scaling === 'density');
  const averaged = (average === 'mean' ? meanPower : medianPower)(signals, taper, how);
  const power = folded(averaged, axis, how);
  return { frequencies: frequenciesOf(how), power: power as NDArray<SignalOf<D>> };
}

/**
 * The power at each frequency by Welch's method: the average over windowed segments that overlap.
 * @example const { frequencies, power } = nd.signal.welch(nd.tile([0, 1, 0, -1], 50), { fs: 8, nperseg: 8 });
 * frequencies // => [0, 1, 2, 3, 4]
 * power.argmax() // => 2n
 */
export const welch = op(
  'welch',
  <X extends ArrayLike>(x: X, options?: WelchOptions): PowerSpectrum<DTypeOf<X>> => {
    const given = readOptions(options, [...SHARED, 'nperseg', 'noverlap', 'average']);
    const { signals, axis } = toSignals(x, given.axis);
    return estimate(signals, axis, given);
  },
);

/**
 * The power at each frequency, from the whole signal as one segment. A smaller `nfft` cuts it short.
 * @defaultOf window 'boxcar'
 * @example nd.signal.periodogram([0, 2, 0, -2], { scaling: 'spectrum' }).power // => [0, 2, 0]
 */
export const periodogram = op(
  'periodogram',
  <X extends ArrayLike>(x: X, options?: PeriodogramOptions): PowerSpectrum<DTypeOf<X>> => {
    const given = readOptions(options, SHARED);
    const { signals, axis } = toSignals(x, given.axis);
    const last = signals.ndim - 1;
    const { window = 'boxcar', nfft = signals.shape[last] } = given;
    const nperseg = Math.min(toLength(nfft, 'nfft'), signals.shape[last]);
    return estimate(sliceAlong(signals, last, 0, nperseg), axis, { ...given, window, nperseg });
  },
);
