// Butterworth filters: the poles of the analog prototype are moved to the band that is asked for, and
// then mapped by the bilinear transform z = (1 + s) / (1 - s).

import type { Complex } from '../../../types/dtype.js';
import { fail, show } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { range } from '../../core/shape.js';
import { array } from '../../ops/creation/from-values.js';
import { readOptions, toChoice, toInteger } from '../../ops/support/arguments.js';
import { op } from '../../runtime/op.js';
import {
  BAND_TYPES,
  type BandType,
  failCutoffCount,
  type SampleRateOptions,
  toCutoffs,
} from './frequencies.js';
import { magnitude, polynomialOf, type Roots, realRoot, scaled, sectionsOf } from './roots.js';

const { PI } = Math;

export interface TransferFunction {
  /** The numerator's coefficients. */
  b: NDArray<'float64'>;
  /** The denominator's coefficients. */
  a: NDArray<'float64'>;
}

export interface ButterOptions<O extends 'sos' | 'ba' = 'sos' | 'ba'> extends SampleRateOptions {
  /** Which frequencies pass. `'low'`, `'high'`, `'band'` and `'stop'` are short forms. @default 'lowpass' */
  btype?: 'lowpass' | 'highpass' | 'bandpass' | 'bandstop' | 'low' | 'high' | 'band' | 'stop';
  /**
   * `'sos'` gives second-order sections. `'ba'` gives `{ b, a }`, whose rounding errors can make a
   * narrow filter of high order unstable.
   * @default 'sos'
   */
  output?: O;
}

export type Butter = <O extends 'sos' | 'ba' = 'sos'>(
  order: number,
  cutoff: ArrayLike,
  options?: ButterOptions<O>,
) => NoInfer<O> extends 'ba' ? TransferFunction : NDArray<'float64'>;

const BTYPES = [...BAND_TYPES, 'low', 'high', 'band', 'stop'];

/** Far above any useful order. The pairing of roots takes quadratic time. */
const MAX_ORDER = 500;
const SMALLEST_NORMAL = 2 ** -1022;

/** Evenly spaced on the left half of the unit circle. */
function prototypePoles(order: number): Complex[] {
  return range(Math.ceil(order / 2)).map((at) => {
    const angle = (PI * (order - 1 - 2 * at)) / (2 * order);
    return { re: -Math.cos(angle), im: Math.sin(angle) };
  });
}

/** The two poles of a band that one pole `p` gives: the roots of s² - 2ps + centre². */
function splitPole(p: Complex, centre: number): Complex[] {
  const square = { re: (p.re - centre) * (p.re + centre) - p.im ** 2, im: 2 * p.re * p.im };
  if (p.im === 0 && square.re < 0) return [{ re: p.re, im: Math.sqrt(-square.re) }];
  // The square root that points the same way as p, so that their sum cancels nothing.
  const [length, angle] = [Math.sqrt(magnitude(square)), Math.atan2(square.im, square.re) / 2];
  const outer = { re: p.re - length * Math.cos(angle), im: p.im - length * Math.sin(angle) };
  return [outer, scaled(outer, (centre / magnitude(outer)) ** 2)];
}

function bilinear({ re, im }: Complex): Complex {
  const divisor = (1 - re) ** 2 + im ** 2;
  return { re: ((1 - re) * (1 + re) - im ** 2) / divisor, im: (2 * im) / divisor };
}

function butterworthRoots(order: number, cutoffs: readonly number[], type: BandType): Roots {
  const [low, high] = cutoffs.map((fraction) => Math.tan((PI * fraction) / 2));
  const centre = Math.sqrt(low * high);
  // The prototype's poles are their own reciprocals as a set, so passing and stopping share theirs.
  const place = (pole: Complex): Complex[] =>
    cutoffs.length === 1 ? [scaled(pole, low)] : splitPole(scaled(pole, (high - low) / 2), centre);
  // What each of the prototype's poles adds: zeros, and a factor of the numerator at s = 1.
  const { zeros, factor } = {
    lowpass: { zeros: [realRoot(-1)], factor: low },
    highpass: { zeros: [realRoot(1)], factor: 1 },
    bandpass: { zeros: [realRoot(-1), realRoot(1)], factor: high - low },
    bandstop: { zeros: [bilinear({ re: 0, im: centre })], factor: 1 + centre ** 2 },
  }[type];

  const poles: Complex[] = [];
  let gain = 1;
  for (const pole of prototypePoles(order)) {
    const placed = place(pole);
    gain *= pole.im === 0 ? factor : factor ** 2;
    for (const { re, im } of placed) gain /= im === 0 ? 1 - re : (1 - re) ** 2 + im ** 2;
    poles.push(...placed.map(bilinear));
  }
  return { zeros: range(order).flatMap(() => zeros), poles, gain };
}

/**
 * A Butterworth filter, whose passband is as flat as its order allows. The gain at `cutoff` is -3 dB.
 * A band takes a pair of cutoffs, and has twice the order.
 * @example nd.signal.butter(4, [5, 40], { btype: 'bandpass', fs: 500 }).shape // => [4, 6]
 * nd.signal.butter(1, 0.5, { output: 'ba' }).b.round(9) // => [0.5, 0.5]
 */
export const butter = op(
  'signal.butter',
  (order: unknown, cutoff: unknown, options?: ButterOptions): NDArray | TransferFunction => {
    const given = readOptions(options, ['btype', 'output', 'fs']);
    const btype = toChoice(given.btype, 'btype', BTYPES, 'lowpass');
    const type = BAND_TYPES[BTYPES.indexOf(btype) % BAND_TYPES.length];
    const output = toChoice(given.output, 'output', ['sos', 'ba'], 'sos');
    const count = toInteger(order, 'order');
    if (count < 1 || count > MAX_ORDER) {
      fail('ERR_ND_VALUE', `order must be from 1 to ${MAX_ORDER}, got ${count}`);
    }
    const cutoffs = toCutoffs(cutoff, given.fs);
    const isBand = type.startsWith('band');
    if (cutoffs.length !== (isBand ? 2 : 1)) {
      failCutoffCount(type, isBand ? 'two cutoffs' : 'one cutoff', cutoffs.length);
    }

    const roots = butterworthRoots(count, cutoffs, type);
    if (!(roots.gain >= SMALLEST_NORMAL && roots.poles.every((pole) => magnitude(pole) < 1))) {
      const design = `order ${count} with cutoff ${show(cutoffs)} of the Nyquist frequency`;
      fail('ERR_ND_VALUE', `${design} is too narrow a filter for float64`);
    }
    if (output === 'sos') return array(sectionsOf(roots));
    return { b: array(polynomialOf(roots.zeros, roots.gain)), a: array(polynomialOf(roots.poles)) };
  },
) as Butter;
