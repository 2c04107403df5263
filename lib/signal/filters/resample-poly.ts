import type { DTypeOf } from '../../../types/promotion.js';
import { fail, show } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { realOf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { readingUserValues, wrap } from '../../memory/scope.js';
import { arange } from '../../ops/creation/ranges.js';
import { max, min } from '../../ops/reductions/extrema.js';
import { mean } from '../../ops/reductions/mean.js';
import { concatenate } from '../../ops/shape/join.js';
import { pad } from '../../ops/shape/pad.js';
import { median } from '../../ops/sorting/quantile.js';
import { readOptions, toAxis, toChoice, toInteger, toNumber } from '../../ops/support/arguments.js';
import { toView, toViewOfRank } from '../../ops/support/convert.js';
import { gcd } from '../../ops/support/divisors.js';
import { sliceAlong } from '../../ops/support/slice-along.js';
import { POLYPHASE } from '../../primitives/signal/polyphase.js';
import { castTo, copyOf } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import type { WindowSpec } from '../spectra/windows.js';
import { type FilterDType, filterDType, toCoefficients } from './filter.js';
import { firwin } from './firwin.js';

type Statistic = (x: NDArray, options: { axis: number; keepdims: true }) => NDArray;

const STATISTICS = new Map<string, Statistic>(
  Object.entries({ mean, median, minimum: min, maximum: max }),
);
const EXTENSIONS = ['constant', 'line', 'edge', 'reflect', 'symmetric', 'wrap'] as const;
type Extension = (typeof EXTENSIONS)[number];

export interface ResamplePolyOptions {
  /** The axis of time. Unlike that of the filters, it is the first by default. @default 0 */
  axis?: number;
  /**
   * The window of the lowpass filter, as `getWindow` takes it, or that filter's own taps at the raised
   * rate, of which there should be an odd number.
   * @default ['kaiser', 5]
   */
  window?: WindowSpec | ArrayLike;
  /**
   * What lies beyond the signal's ends: `cval`, the line through its end samples, what `pad` would
   * add in that mode, or a statistic of each channel.
   * @default 'constant'
   */
  padtype?:
    | 'constant'
    | 'line'
    | 'edge'
    | 'reflect'
    | 'symmetric'
    | 'wrap'
    | 'mean'
    | 'median'
    | 'minimum'
    | 'maximum';
  /** The value for the padtype `'constant'`. @default 0 */
  cval?: number;
}

/** The kernel's limit. */
const MAX_FACTOR = 2 ** 31 - 1;

/** The filter reaches this many samples of the lower rate to either side. */
const HALF_WIDTH = 10;

function toFactor(value: unknown, what: string): number {
  const factor = toInteger(value, what);
  if (factor >= 1 && factor <= MAX_FACTOR) return factor;
  return fail('ERR_ND_VALUE', `${what} must be from 1 to 2^31 - 1, got ${factor}`);
}

function tapsFor(window: unknown, factor: number): View {
  const name = Array.isArray(window) ? readingUserValues((list) => list[0], window) : window;
  if (typeof name === 'string') {
    const options = { window: window as WindowSpec };
    return viewOf(firwin(2 * HALF_WIDTH * factor + 1, 1 / factor, options));
  }
  const taps = toView(window);
  // SciPy takes a number for a Kaiser window's beta, so it must not pass for one tap.
  if (taps.rank === 0) {
    const expected = "window must be a name, a pair such as ['kaiser', 5], or a list of taps";
    fail('ERR_ND_ARGUMENT', `${expected}, got ${show(window)}`);
  }
  return toCoefficients(wrap(taps), 'window');
}

/** With `width` more samples at each end. */
function extended(x: NDArray, axis: number, width: number, mode: Extension, cval: number): NDArray {
  if (mode !== 'line') {
    const widths = x.shape.map((_, at) => (at === axis ? [width, width] : [0, 0]));
    return pad(x, widths, mode === 'constant' ? { constantValues: cval } : { mode });
  }
  const span = x.shape[axis] - 1;
  const [first, last] = [0, span].map((at) => sliceAlong(x, axis, at, 1));
  const steps = arange(1, width + 1).reshape(x.shape.map((_, at) => (at === axis ? width : 1)));
  const rise = last.subtract(first).multiply(steps.divide(Math.max(span, 1)).astype(x.dtype));
  return concatenate([first.subtract(rise).flip({ axis }), x, last.add(rise)], axis);
}

/**
 * Changes the sample rate by the factor `up / down`, with a lowpass filter against aliasing that delays
 * nothing. From `n` samples it makes `ceil(n * up / down)`.
 * @example nd.signal.resamplePoly(nd.zeros([44100, 2]), 16000, 44100).shape // => [16000, 2]
 * nd.signal.resamplePoly([2, 4, 8], 2, 1, { window: [0.25, 0.5, 0.25] }) // => [2, 3, 4, 6, 8, 4]
 */
export const resamplePoly = op(
  'signal.resamplePoly',
  <X extends ArrayLike>(
    x: X,
    up: number,
    down: number,
    options?: ResamplePolyOptions,
  ): NDArray<FilterDType<DTypeOf<X>>> => {
    const given = readOptions(options, ['axis', 'window', 'padtype', 'cval']);
    const { axis: givenAxis = 0, window = ['kaiser', 5] } = given;
    const padtype = toChoice(
      given.padtype,
      'padtype',
      [...EXTENSIONS, ...STATISTICS.keys()],
      'constant',
    );
    const cval = given.cval === undefined ? 0 : toNumber(given.cval, 'cval');
    if (given.cval !== undefined && padtype !== 'constant') {
      fail('ERR_ND_ARGUMENT', `cval needs the padtype 'constant', got '${padtype}'`);
    }
    const factors = [toFactor(up, 'up'), toFactor(down, 'down')];
    const [raise, lower] = factors.map((factor) => factor / gcd(factors[0], factors[1]));
    const source = toViewOfRank(x, 1);
    const axis = toAxis(givenAxis, source.rank);
    const dtype = filterDType([source]);
    if (raise === lower) return wrap(copyOf(source, dtype));

    const real = realOf(dtype);
    const taps = wrap(castTo(tapsFor(window, Math.max(raise, lower)), real)).multiply(raise);
    const length = Math.ceil((source.shape[axis] * raise) / lower);
    /** `skipped` samples come before the signal's first. */
    const resample = (signal: NDArray, skipped = 0): NDArray<never> => {
      const offset = Math.floor((taps.size - 1) / 2) + skipped * raise;
      const attributes = { axis, up: raise, down: lower, offset, length };
      return wrap(POLYPHASE([viewOf(signal), viewOf(taps)], attributes));
    };
    const signal = wrap(castTo(source, dtype));
    if (source.size === 0 || (padtype === 'constant' && cval === 0)) return resample(signal);
    const level = STATISTICS.get(padtype)?.(signal, { axis, keepdims: true });
    if (level) return resample(signal.subtract(level)).add(level) as NDArray<never>;
    const width = Math.ceil(taps.size / 2 / raise);
    return resample(extended(signal, axis, width, padtype as Extension, cval), width);
  },
);
