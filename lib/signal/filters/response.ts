// A filter's gain and phase at each frequency.

import { dtypes, requireReal } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { fft } from '../../fft/transforms.js';
import { wrap } from '../../memory/scope.js';
import { arange } from '../../ops/creation/ranges.js';
import { readOptions, splitOptions, toBoolean, toCount } from '../../ops/support/arguments.js';
import { toView } from '../../ops/support/convert.js';
import { polyval } from '../../polynomial/polyval.js';
import { castTo, copyOf } from '../../primitives/support/copy.js';
import { reshaped, withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { toCoefficients, toSections } from './filter.js';
import { toNyquist } from './frequencies.js';

const { PI } = Math;

export interface FreqzOptions {
  /** How many evenly spaced frequencies to take from 0 up, or the frequencies. @default 512 */
  worN?: ArrayLike;
  /** Spaces them up to the sample rate, and not up to half of it. @default false */
  whole?: boolean;
  /** Makes the Nyquist frequency the last one, unless `whole` is set. @default false */
  includeNyquist?: boolean;
  /** The sample rate, in the frequencies' unit. @default A turn of 2π, for radians per sample */
  fs?: number;
}

export interface FrequencyResponse {
  /** In the unit of `fs`. */
  frequencies: NDArray<'float64'>;
  /** Its magnitude is the gain at each frequency, and its angle the phase. */
  response: NDArray<'complex128'>;
}

export interface Freqz {
  (b: ArrayLike, options?: FreqzOptions): FrequencyResponse;
  (b: ArrayLike, a: ArrayLike, options?: FreqzOptions): FrequencyResponse;
}

interface Grid {
  readonly frequencies: NDArray<'float64'>;
  /** Replaces the last axis, the coefficients of a polynomial in 1/z, by its value at each frequency. */
  evaluate(polynomials: View): NDArray;
}

const inFloat64 = (view: View): NDArray => wrap(castTo(view, dtypes.float64));

function listedGrid(frequencies: NDArray<'float64'>, rate: number): Grid {
  const delays = frequencies.multiply({ re: 0, im: (-2 * PI) / rate }).exp();
  const evaluate = (polynomials: View): NDArray => {
    const { rank } = polynomials;
    const added = frequencies.shape.map((_, at) => rank + at);
    const highestFirst = inFloat64(withNewAxes(polynomials, added)).flip({ axis: rank - 1 });
    return polyval(highestFirst.moveaxis(rank - 1, 0), delays);
  };
  return { frequencies, evaluate };
}

/** The first `count` of `steps` frequencies around the circle. */
function evenGrid(count: number, steps: number, rate: number): Grid {
  const frequencies = arange(count).multiply(rate).divide(steps);
  const evaluate = (polynomials: View): NDArray => {
    // The FFT would cut off a polynomial that is longer than the circle.
    if (polynomials.shape[polynomials.rank - 1] > steps) {
      return listedGrid(frequencies, rate).evaluate(polynomials);
    }
    return fft(inFloat64(polynomials), { n: steps }).get('...', `:${count}`);
  };
  return { frequencies, evaluate };
}

function toGrid(options: FreqzOptions | undefined): Grid {
  const given = readOptions(options, ['worN', 'whole', 'includeNyquist', 'fs']);
  const { worN = 512, fs = 2 * PI } = given;
  const isWhole = toBoolean(given.whole, 'whole', false);
  const hasNyquist = toBoolean(given.includeNyquist, 'includeNyquist', false);
  const rate = 2 * toNyquist(fs);
  if (typeof worN === 'object') {
    const listed = toView(worN);
    requireReal(listed.dtype, 'worN');
    if (listed.rank === 0) fail('ERR_ND_SHAPE', 'worN must be a number, or have at least 1 axis');
    return listedGrid(wrap(copyOf(listed, dtypes.float64)), rate);
  }
  const count = toCount(worN, 'worN');
  const steps = isWhole ? count : 2 * (hasNyquist ? count - 1 : count);
  return evenGrid(count, Math.max(steps, 1), rate);
}

/**
 * The frequency response of the filter with the numerator `b` and the denominator `a`, which is 1
 * unless it is given.
 * @example const { frequencies, response } = nd.signal.freqz([0.5, 0.5], { worN: 2, fs: 100 });
 * frequencies // => [0, 25]
 * response.abs().round(3) // => [1, 0.707]
 */
export const freqz = op(
  'signal.freqz',
  (b: unknown, ...rest: unknown[]): FrequencyResponse => {
    const [[a = 1], options] = splitOptions<FreqzOptions>(rest, 1);
    const [above, below] = [toCoefficients(b, 'b'), toCoefficients(a, 'a')];
    const { frequencies, evaluate } = toGrid(options);
    const response = evaluate(above).divide(below.size === 1 ? wrap(below) : evaluate(below));
    return { frequencies, response: response as NDArray<'complex128'> };
  },
  3,
) as Freqz;

/**
 * The frequency response of second-order sections.
 * @example const sos = nd.signal.butter(4, 40, { fs: 500 });
 * nd.signal.freqzSos(sos, { worN: [0, 40], fs: 500 }).response.abs().round(3) // => [1, 0.707]
 */
export const freqzSos = op(
  'signal.freqzSos',
  (sos: ArrayLike, options?: FreqzOptions): FrequencyResponse => {
    const sections = toSections(sos);
    const { frequencies, evaluate } = toGrid(options);
    const values = evaluate(reshaped(sections, [sections.shape[0], 2, 3]));
    const response = values.get(':', 0).divide(values.get(':', 1)).prod(0);
    return { frequencies, response: response as NDArray<'complex128'> };
  },
);
