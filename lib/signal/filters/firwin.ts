import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { array } from '../../ops/creation/from-values.js';
import { offsetsFromMiddle } from '../../ops/signal/windows.js';
import {
  readOptions,
  toBoolean,
  toChoice,
  toInteger,
  toPositive,
} from '../../ops/support/arguments.js';
import { op } from '../../runtime/op.js';
import { getWindow, type WindowSpec } from '../spectra/windows.js';
import {
  BAND_TYPES,
  failCutoffCount,
  type SampleRateOptions,
  toCutoffs,
  toNyquist,
} from './frequencies.js';

const { PI } = Math;

export interface FirwinOptions extends SampleRateOptions {
  /** The window that tapers the ideal filter, as `getWindow` takes it. @default 'hamming' */
  window?: WindowSpec;
  /**
   * The width of the transitions between bands. It chooses a Kaiser window, in place of `window`.
   * @default None
   */
  width?: number;
  /** Whether the band from frequency 0 passes, or the type of the filter. @default true */
  passZero?: boolean | 'lowpass' | 'highpass' | 'bandpass' | 'bandstop';
  /**
   * Makes the gain exactly 1 in the first passband: at 0 or the Nyquist frequency if it reaches one,
   * and otherwise at its centre.
   * @default true
   */
  scale?: boolean;
}

function passesZero(passZero: unknown, cutoffCount: number): boolean {
  if (typeof passZero !== 'string') return toBoolean(passZero, 'passZero', true);
  const type = toChoice(passZero, 'passZero', BAND_TYPES);
  const isBand = type.startsWith('band');
  if (isBand !== cutoffCount > 1) {
    failCutoffCount(type, isBand ? 'at least two cutoffs' : 'one cutoff', cutoffCount);
  }
  return type === 'lowpass' || type === 'bandstop';
}

/** Kaiser's empirical formulas, for a width that is a fraction of the Nyquist frequency. */
function kaiserFor(count: number, width: number): WindowSpec {
  const decibels = 2.285 * (count - 1) * PI * width + 7.95;
  if (decibels > 50) return ['kaiser', 0.1102 * (decibels - 8.7)];
  const excess = Math.max(decibels - 21, 0);
  return ['kaiser', 0.5842 * excess ** 0.4 + 0.07886 * excess];
}

/** `edges` has the start and the end of each passband in turn. */
function idealTaps(edges: readonly number[], times: NDArray<'float64'>): NDArray<'float64'> {
  // A band is the difference of two lowpass filters.
  const weights = array(edges.map((edge, at) => (at % 2 === 0 ? -edge : edge)));
  return array(edges).expandDims(1).multiply(times).sinc().multiply(weights.expandDims(1)).sum(0);
}

/**
 * The taps of a finite filter with linear phase, by the window method. Bands that pass and stop
 * alternate at each cutoff, where the gain is -6 dB. A filter that passes the Nyquist frequency needs
 * an odd `numtaps`.
 * @example nd.signal.firwin(3, 0.5, { window: 'boxcar', scale: false }).round(3) // => [0.318, 0.5, 0.318]
 * nd.signal.firwin(101, [300, 3400], { passZero: 'bandpass', fs: 8000 }).shape // => [101]
 */
export const firwin = op(
  'signal.firwin',
  (numtaps: number, cutoff: ArrayLike, options?: FirwinOptions): NDArray<'float64'> => {
    const given = readOptions(options, ['window', 'width', 'passZero', 'scale', 'fs']);
    const { window = 'hamming', width, fs } = given;
    const isScaled = toBoolean(given.scale, 'scale', true);
    const count = toInteger(numtaps, 'numtaps');
    if (count < 1) fail('ERR_ND_VALUE', `numtaps must be at least 1, got ${count}`);
    const edges = toCutoffs(cutoff, fs);
    if (passesZero(given.passZero, edges.length)) edges.unshift(0);
    if (edges.length % 2 === 1) edges.push(1);
    if (edges.at(-1) === 1 && count % 2 === 0) {
      const reason = 'a filter that passes the Nyquist frequency needs an odd numtaps';
      fail('ERR_ND_VALUE', `${reason}, got ${count}`);
    }

    const taper =
      width === undefined ? window : kaiserFor(count, toPositive(width, 'width') / toNyquist(fs));
    const times = offsetsFromMiddle(count) as NDArray<'float64'>;
    const taps = getWindow(taper, count, { fftbins: false }).multiply(idealTaps(edges, times));
    if (!isScaled) return taps;
    const [start, end] = edges;
    if (start === 0) return taps.divide(taps.sum());
    const frequency = end === 1 ? 1 : (start + end) / 2;
    return taps.divide(taps.multiply(times.multiply(PI * frequency).cos()).sum());
  },
);
