// The short-time Fourier transform, and its inverse.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { realOf } from '../../core/promotion.js';
import type { SignalOf, SpectrumOf } from '../../fft/passes.js';
import { ifft, irfft } from '../../fft/transforms.js';
import { wrap } from '../../memory/scope.js';
import { zeros } from '../../ops/creation/filled.js';
import { where } from '../../ops/elementwise/where.js';
import { concatenate } from '../../ops/shape/join.js';
import { inDType } from '../../ops/signal/samples.js';
import { readOptions, toAxes, toBoolean, toChoice } from '../../ops/support/arguments.js';
import { toViewOfRank } from '../../ops/support/convert.js';
import { sliceAlong } from '../../ops/support/slice-along.js';
import { rampView } from '../../primitives/creation/ranges.js';
import { OVERLAP_ADD } from '../../primitives/signal/segments.js';
import { copyOf } from '../../primitives/support/copy.js';
import { movedAxis, withAxesLast } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { EXTENSIONS, type Extension, extended } from './extension.js';
import {
  type AnalysisOptions,
  frequenciesOf,
  gainOf,
  type Segmentation,
  type SegmentOptions,
  taperFor,
  toAnalysis,
  toLength,
  toSegmentation,
  toSignals,
} from './options.js';
import { segmentSpectra } from './segment-spectra.js';

export interface ShortTimeOptions extends SegmentOptions {
  /**
   * With `'spectrum'`, a real tone's peak is half its amplitude. With `'psd'`, squared magnitudes
   * are densities of power.
   * @default 'spectrum'
   */
  scaling?: 'spectrum' | 'psd';
}

export interface StftOptions extends ShortTimeOptions, AnalysisOptions {
  /**
   * What pads each end by half a segment, so that the first is centred on time 0: zeros, the end
   * sample, its mirror image (`'even'`), or that upside down (`'odd'`). `null` adds nothing.
   * @default 'zeros'
   */
  boundary?: Extension | null;
  /** Whether zeros complete the last segment. If not, samples left over are dropped. @default true */
  padded?: boolean;
}

export interface IstftOptions<Onesided extends boolean = boolean> extends ShortTimeOptions {
  /** Whether the spectra have only the frequencies from 0 up, as a real signal's do. @default true */
  inputOnesided?: Onesided;
  /** Whether `stft` extended the ends, which are then cut off. @default true */
  boundary?: boolean;
  /** The axis of the segments. @default -1 */
  timeAxis?: number;
  /** The axis of the frequencies. @default -2 */
  freqAxis?: number;
}

export interface ShortTimeSpectra<D extends DType = DType> {
  frequencies: NDArray<'float64'>;
  /** The middle of each segment. */
  times: NDArray<'float64'>;
  /** Shaped like the input, with the frequencies in place of time and the segments on a last axis. */
  values: NDArray<SpectrumOf<D>>;
}

export interface TimeSeries<D extends DType = DType> {
  times: NDArray<'float64'>;
  values: NDArray<D>;
}

const SHARED = ['fs', 'window', 'nperseg', 'noverlap', 'nfft', 'scaling', 'boundary'] as const;

/**
 * Where the squares of the windows add up to less than this share of the largest one, the samples are
 * lost, and are not scaled up.
 */
const LEAST_COVER = 1e-10;

const isDensity = ({ scaling }: ShortTimeOptions): boolean =>
  toChoice(scaling, 'scaling', ['spectrum', 'psd'], 'spectrum') === 'psd';

function timesOf(count: number, first: number, step: number, fs: number): NDArray<'float64'> {
  return wrap<'float64'>(rampView(count, first, step, dtypes.float64)).divide(fs);
}

function withWholeSegments(signals: NDArray, { window, step }: Segmentation): NDArray {
  const { shape, dtype } = signals;
  const spare = (shape[shape.length - 1] - window.size) % step;
  if (spare === 0) return signals;
  return concatenate([signals, zeros(shape.with(-1, step - spare), { dtype })], -1);
}

/**
 * The spectrum of each windowed segment of a signal, as SciPy's function `stft` gives it.
 * @defaultOf detrend false
 * @example const { frequencies, times, values } = nd.signal.stft(nd.ones(8), { nperseg: 4 });
 * times // => [0, 2, 4, 6, 8]
 * values.shape // => [3, 5]
 */
export const stft = op(
  'stft',
  <X extends ArrayLike>(x: X, options?: StftOptions): ShortTimeSpectra<DTypeOf<X>> => {
    const given = readOptions(options, [...SHARED, 'detrend', 'returnOnesided', 'padded', 'axis']);
    const { signals, axis } = toSignals(x, given.axis);
    const how = toAnalysis(given, signals, false);
    const mode =
      given.boundary === null ? null : toChoice(given.boundary, 'boundary', EXTENSIONS, 'zeros');
    const { size } = how.window;
    let whole = mode === null ? signals : extended(signals, Math.floor(size / 2), mode);
    if (toBoolean(given.padded, 'padded', true)) whole = withWholeSegments(whole, how);
    const values = segmentSpectra(whole, taperFor(signals, how, isDensity(given)), how, axis);
    return {
      frequencies: frequenciesOf(how),
      times: timesOf(values.shape[signals.ndim], mode === null ? size / 2 : 0, how.step, how.fs),
      values: values as NDArray<SpectrumOf<DTypeOf<X>>>,
    };
  },
);

/** The segmentation of spectra with that many frequencies. */
function toSynthesis(
  options: IstftOptions,
  frequencies: number,
  isOnesided: boolean,
): Segmentation {
  const even = isOnesided ? 2 * (frequencies - 1) : frequencies;
  const nperseg = toLength(options.nperseg === undefined ? even : options.nperseg, 'nperseg');
  // A one-sided spectrum does not tell an odd length from the even one before it.
  const { nfft = isOnesided && nperseg === even + 1 ? nperseg : even } = options;
  return toSegmentation({ ...options, nperseg, nfft }, nperseg);
}

/** The signals whose windowed segments are nearest to these, by least squares. */
function joinedSegments(segments: NDArray, how: Segmentation, gain: NDArray): NDArray {
  const { window, step } = how;
  const real = realOf(viewOf(segments).dtype);
  const count = segments.shape[segments.ndim - 2];
  const length = window.size + (count - 1) * step;
  const added = (terms: NDArray): NDArray => wrap(OVERLAP_ADD([viewOf(terms)], { step, length }));
  // A window's scale cancels, so it must not decide which samples are lost.
  const peak = window.abs().max();
  const unit = window.divide(peak);
  const cover = added(inDType(unit.square(), real).broadcastTo([count, window.size]));
  const sums = added(segments.multiply(inDType(unit.multiply(gain.divide(peak)), real)));
  return sums.divide(where(cover.greater(LEAST_COVER), cover, 1));
}

/**
 * The signal whose `stft`, with the same options, is nearest to `spectra`. Its end keeps any padding.
 * @defaultOf nperseg The even length that has as many frequencies as `spectra`
 * @example const { values } = nd.signal.stft([1, 2, 3, 4, 5, 6], { nperseg: 4 });
 * nd.signal.istft(values).values.round(9) // => [1, 2, 3, 4, 5, 6]
 */
export const istft = op(
  'istft',
  <X extends ArrayLike, Onesided extends boolean = true>(
    spectra: X,
    options?: IstftOptions<Onesided>,
  ): TimeSeries<Onesided extends true ? SignalOf<DTypeOf<X>> : SpectrumOf<DTypeOf<X>>> => {
    const given = readOptions(options, [...SHARED, 'inputOnesided', 'timeAxis', 'freqAxis']);
    const { timeAxis = -1, freqAxis = -2 } = given;
    const isOnesided = toBoolean(given.inputOnesided, 'inputOnesided', true);
    const source = toViewOfRank(spectra, 2);
    const [time, frequency] = toAxes([timeAxis, freqAxis], source.rank, '[timeAxis, freqAxis]');
    if (source.shape[time] === 0 || source.shape[frequency] === 0) {
      fail('ERR_ND_SHAPE', `shape ${showShape(source.shape)} has no segments or no frequencies`);
    }
    const how = toSynthesis(given, source.shape[frequency], isOnesided);
    const { size } = how.window;
    const margin = toBoolean(given.boundary, 'boundary', true) ? Math.floor(size / 2) : 0;
    const gain = gainOf(how, isDensity(given));

    const rows = wrap(withAxesLast(source, [time, frequency]));
    const segments = (isOnesided ? irfft : ifft)(rows, { n: how.nfft });
    const whole = joinedSegments(sliceAlong(segments, source.rank - 1, 0, size), how, gain);
    const last = whole.ndim - 1;
    const length = whole.shape[last] - 2 * margin;
    const kept = viewOf(sliceAlong(whole, last, margin, length));
    const values = copyOf(movedAxis(kept, last, frequency < time ? time - 1 : time));
    return { times: timesOf(length, 0, 1, how.fs), values: wrap(values) };
  },
);
