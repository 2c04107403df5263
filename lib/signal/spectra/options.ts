// The options that the spectral estimates share, and what follows from them.

import { dtypes, requireReal } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { quotientOf, realOf, widenHalf } from '../../core/promotion.js';
import { checkRank } from '../../core/shape.js';
import { fftfreq, rfftfreq } from '../../fft/frequencies.js';
import { readingUserValues, wrap } from '../../memory/scope.js';
import { inDType } from '../../ops/signal/samples.js';
import { toAxis, toBoolean, toChoice, toCount, toNumber } from '../../ops/support/arguments.js';
import { toView } from '../../ops/support/convert.js';
import { requireList } from '../../ops/support/lists.js';
import type { SpectralAttributes } from '../../primitives/signal/mean-power.js';
import { castTo } from '../../primitives/support/copy.js';
import { withAxesLast } from '../../primitives/support/views.js';
import { TRENDS, type Trend } from './detrend.js';
import { getWindow, type WindowSpec } from './windows.js';

export interface TaperOptions {
  /** The number of samples in a unit of time. @default 1 */
  fs?: number;
  /** What `getWindow` takes, or the window's own samples. @default 'hann' */
  window?: WindowSpec | ArrayLike;
  /**
   * The length of each transform, to which a segment is padded with zeros.
   * @default The length of a segment
   */
  nfft?: number;
}

export interface SegmentOptions extends TaperOptions {
  /**
   * The length of a segment. A signal that is shorter is analysed as one segment.
   * @default The length of a `window` that is an array, or else 256
   */
  nperseg?: number;
  /** How many samples a segment shares with the next. @default Half of a segment */
  noverlap?: number;
}

export interface AnalysisOptions {
  /** The trend to remove from each segment, or `false` for none. @default 'constant' */
  detrend?: Trend | false;
  /**
   * Whether a real signal gives only the frequencies from 0 up. A complex one always gives all, in
   * the order of `fftfreq`.
   * @default true
   */
  returnOnesided?: boolean;
  /** The axis of time. @default -1 */
  axis?: number;
}

/** How a signal is cut up and transformed. */
export interface Segmentation {
  readonly fs: number;
  /** In float64. Its size is that of a segment. */
  readonly window: NDArray;
  /** From the start of one segment to that of the next. */
  readonly step: number;
  readonly nfft: number;
}

export interface Analysis extends Segmentation, SpectralAttributes {}

const USUAL_SEGMENT = 256;

export function toLength(value: unknown, what: string): number {
  const length = toCount(value, what);
  return length > 0 ? length : fail('ERR_ND_VALUE', `${what} must be at least 1, got 0`);
}

/** The signals with time as their last axis, in the dtype that they are transformed in. */
export function toSignals(x: unknown, given: unknown = -1): { signals: NDArray; axis: number } {
  const source = toView(x);
  const axis = toAxis(given, source.rank);
  checkRank(source.rank + 1);
  if (source.shape[axis] === 0) {
    fail('ERR_ND_SHAPE', `there are no samples along axis ${axis} of ${showShape(source.shape)}`);
  }
  const working = widenHalf(quotientOf(source.dtype));
  return { signals: wrap(castTo(withAxesLast(source, [axis]), working)), axis };
}

function isNamed(window: unknown): window is WindowSpec {
  const head = Array.isArray(window) ? readingUserValues((list) => list[0], window) : window;
  return typeof head === 'string';
}

/** A segment has `size` samples, if that is given, but never more than `most`. */
function toWindow(window: unknown, size: number | undefined, most: number): NDArray {
  if (isNamed(window)) return getWindow(window, Math.min(size ?? USUAL_SEGMENT, most));
  const samples = requireList(toView(window), 'a window that has no name');
  requireReal(samples.dtype, 'the window');
  if (size !== undefined && samples.size !== size) {
    fail('ERR_ND_SHAPE', `the window has ${samples.size} samples, but a segment has ${size}`);
  }
  if (samples.size < 1 || samples.size > most) {
    fail('ERR_ND_SHAPE', `the window must have from 1 to ${most} samples, got ${samples.size}`);
  }
  return wrap(castTo(samples, dtypes.float64));
}

/** For signals of `length` samples. */
export function toSegmentation(options: SegmentOptions, length: number): Segmentation {
  const { nperseg, window: spec = 'hann' } = options;
  const fs = options.fs === undefined ? 1 : toNumber(options.fs, 'fs');
  if (!(fs > 0 && fs < Infinity)) fail('ERR_ND_VALUE', `fs must be finite and above 0, got ${fs}`);
  const wanted = nperseg === undefined ? undefined : toLength(nperseg, 'nperseg');
  const window = toWindow(spec, wanted, length);
  const { size } = window;
  const { noverlap = Math.floor(size / 2), nfft = size } = options;
  const [overlap, padded] = [toCount(noverlap, 'noverlap'), toCount(nfft, 'nfft')];
  if (overlap >= size) {
    fail('ERR_ND_VALUE', `noverlap must be below a segment's length of ${size}, got ${overlap}`);
  }
  if (padded < size) {
    fail('ERR_ND_VALUE', `nfft must be at least a segment's length of ${size}, got ${padded}`);
  }
  return { fs, window, step: size - overlap, nfft: padded };
}

export function toAnalysis(
  options: SegmentOptions & AnalysisOptions,
  signals: NDArray,
  usualTrend: Trend | false,
): Analysis {
  const { detrend = usualTrend } = options;
  const trend = detrend === false ? 'none' : toChoice(detrend, 'detrend, if not false,', TRENDS);
  const isReal = viewOf(signals).dtype.kind !== 'complex';
  const isOnesided = toBoolean(options.returnOnesided, 'returnOnesided', true) && isReal;
  const segmentation = toSegmentation(options, signals.shape[signals.ndim - 1]);
  return { ...segmentation, trend, isOnesided };
}

/** What a spectrum is divided by, for its squares to be powers, or else densities of power. */
export function gainOf({ window, fs }: Segmentation, isDensity: boolean): NDArray {
  return isDensity ? window.square().sum().multiply(fs).sqrt() : window.sum().abs();
}

export function frequenciesOf({ fs, nfft, isOnesided }: Analysis): NDArray<'float64'> {
  return (isOnesided ? rfftfreq : fftfreq)(nfft, { d: 1 / fs });
}

/** The window over its gain, in the precision of the signals. */
export function taperFor(signals: NDArray, how: Segmentation, isDensity: boolean): NDArray {
  return inDType(how.window.divide(gainOf(how, isDensity)), realOf(viewOf(signals).dtype));
}
