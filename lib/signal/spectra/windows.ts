// Windows by name, as the functions that taper a segment or design a filter take them.

import { fail, show } from '../../core/errors.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import { readingUserValues, wrap } from '../../memory/scope.js';
import { ones } from '../../ops/creation/filled.js';
import { where } from '../../ops/elementwise/where.js';
import {
  bartlett,
  blackman,
  hamming,
  hanning,
  kaiser,
  offsetsFromMiddle,
} from '../../ops/signal/windows.js';
import {
  readOptions,
  toBoolean,
  toChoice,
  toCount,
  toNonNegative,
} from '../../ops/support/arguments.js';
import { COSINE_WINDOW } from '../../primitives/signal/windows.js';
import { sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';

const { PI } = Math;

/** A window's name, or a pair of its name and its parameter. */
export type WindowSpec =
  | 'bartlett'
  | 'blackman'
  | 'blackmanharris'
  | 'bohman'
  | 'boxcar'
  | 'cosine'
  | 'flattop'
  | 'hamming'
  | 'hann'
  | 'lanczos'
  | 'nuttall'
  | 'parzen'
  | 'triang'
  | 'tukey'
  | readonly [name: 'gaussian' | 'kaiser' | 'tukey', parameter: number];

export interface GetWindowOptions {
  /**
   * True gives a periodic window, for spectra: one sample longer, without its last. False gives a
   * symmetric one, for filters.
   * @default true
   */
  fftbins?: boolean;
}

/** Makes a symmetric window of at least two samples. */
type Maker = (length: number, parameter: number) => NDArray;

/** Each sample's distance from the middle, as a fraction of half of `span`. */
const distances = (length: number, span = length - 1): NDArray =>
  offsetsFromMiddle(length)
    .abs()
    .divide(span / 2);

const fromOne = (x: NDArray): NDArray => x.negative().add(1);

function cosines(...weights: number[]): Maker {
  return (length) => wrap(COSINE_WINDOW([], { length, weights }));
}

function bohman(length: number): NDArray {
  // Measured from the ends, so that it is exactly 0 there.
  const angles = fromOne(distances(length)).multiply(PI);
  return angles.sin().subtract(angles.multiply(angles.cos())).divide(PI);
}

function parzen(length: number): NDArray {
  const outwards = distances(length, length);
  const inwards = fromOne(outwards);
  const middle = fromOne(outwards.square().multiply(inwards).multiply(6));
  return where(outwards.less(0.5), middle, inwards.power(3).multiply(2));
}

function tukey(length: number, alpha: number): NDArray {
  if (alpha === 0) return ones(length);
  const progress = fromOne(distances(length)).divide(Math.min(alpha, 1)).minimum(1);
  return fromOne(progress.multiply(PI).cos()).divide(2);
}

function gaussian(length: number, std: number): NDArray {
  if (std === 0) fail('ERR_ND_VALUE', "the gaussian window's std must not be 0");
  return offsetsFromMiddle(length).divide(std).square().multiply(-0.5).exp();
}

const MAKERS = {
  bartlett: (length) => bartlett(length),
  blackman: (length) => blackman(length),
  blackmanharris: cosines(0.35875, 0.48829, 0.14128, 0.01168),
  bohman,
  boxcar: (length) => ones(length),
  cosine: (length) =>
    distances(length, length)
      .multiply(PI / 2)
      .cos(),
  flattop: cosines(0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368),
  gaussian,
  hamming: (length) => hamming(length),
  hann: (length) => hanning(length),
  kaiser,
  lanczos: (length) => distances(length).sinc(),
  nuttall: cosines(0.3635819, 0.4891775, 0.1365995, 0.0106411),
  parzen,
  triang: (length) => fromOne(distances(length, length + (length % 2))),
  tukey,
} satisfies Record<string, Maker>;

type Name = keyof typeof MAKERS;

const NAMES = Object.keys(MAKERS) as Name[];

const PARAMETERS: Partial<Record<Name, { name: string; usual?: number }>> = {
  gaussian: { name: 'std' },
  kaiser: { name: 'beta' },
  tukey: { name: 'alpha', usual: 0.5 },
};

function toMaker(spec: unknown): (length: number) => NDArray {
  const parts = Array.isArray(spec) ? readingUserValues((list) => list.slice(0, 3), spec) : [spec];
  const name = toChoice(parts[0], 'window', NAMES);
  const parameter = PARAMETERS[name];
  const value = parts[1] ?? parameter?.usual;
  if (parts.length > (parameter ? 2 : 1) || (parameter && value === undefined)) {
    const form = parameter ? `['${name}', ${parameter.name}]` : `'${name}'`;
    fail('ERR_ND_ARGUMENT', `the window must be given as ${form}, got ${show(spec)}`);
  }
  const checked = parameter ? toNonNegative(value, `the ${name} window's ${parameter.name}`) : 0;
  return (length) => MAKERS[name](length, checked);
}

/**
 * A window in float64, by name. Three take a parameter: `['kaiser', beta]`, `['gaussian', std]` and
 * `['tukey', alpha]`, where `alpha` is the share that tapers, 0.5 unless it is given.
 * @example nd.signal.getWindow('hann', 4) // => [0, 0.5, 1, 0.5]
 * nd.signal.getWindow(['tukey', 0.5], 5, { fftbins: false }) // => [0, 1, 1, 1, 0]
 */
export const getWindow = op(
  'getWindow',
  (window: WindowSpec, length: number | bigint, options?: GetWindowOptions): NDArray<'float64'> => {
    const isPeriodic = toBoolean(readOptions(options, ['fftbins']).fftbins, 'fftbins', true);
    const make = toMaker(window);
    const count = toCount(length, 'length');
    if (count <= 1) return ones(count);
    return wrap(sliced(viewOf(make(isPeriodic ? count + 1 : count)), 0, 0, count));
  },
);
