// Which frequency lies where in a spectrum.

import type { FloatDType } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import { dtypes, toOptionalDType } from '../core/dtype.js';
import { fail } from '../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';
import { range } from '../core/shape.js';
import { wrap } from '../memory/scope.js';
import { roll } from '../ops/shape/roll.js';
import { readOptions, toAxis, toInteger, toIntegers, toNumber } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { rampView } from '../primitives/creation/ranges.js';
import { MULTIPLY, SUBTRACT } from '../primitives/elementwise/common.js';
import { scalarView } from '../primitives/support/constants.js';
import { sliced } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';

export interface FrequencyOptions<D extends FloatDType = FloatDType> {
  /** The spacing of the samples. @default 1 */
  d?: number;
  /** The dtype of the result. @default 'float64' */
  dtype?: D;
}

export type Frequencies = <D extends FloatDType = 'float64'>(
  n: number | bigint,
  options?: FrequencyOptions<D>,
) => NDArray<NoInfer<D>>;

export interface ShiftOptions {
  /** The axes to shift, or `null` for all of them. @default null */
  axes?: Integers | null;
}

export type Shift = <X extends ArrayLike>(x: X, options?: ShiftOptions) => NDArray<DTypeOf<X>>;

/** `counts` gives how many frequencies there are from 0 up, and how many below 0. */
function frequencies(name: string, counts: (length: number) => [number, number]): Frequencies {
  return op<Frequencies>(name, (n, options) => {
    const given = readOptions(options, ['d', 'dtype']);
    const length = toInteger(n, 'n');
    const spacing = given.d === undefined ? 1 : toNumber(given.d, 'd');
    const dtype = toOptionalDType(given.dtype) ?? dtypes.float64;
    if (length < 1) fail('ERR_ND_VALUE', `n must be at least 1, got ${length}`);
    if (spacing === 0) fail('ERR_ND_VALUE', 'd must not be 0');
    if (dtype.kind !== 'float') fail('ERR_ND_DTYPE', `dtype must be a float, got ${dtype.name}`);

    const [upward, negative] = counts(length);
    const { float64 } = dtypes;
    const cycles = rampView(upward + negative, 0, 1, float64);
    const belowZero = sliced(cycles, 0, upward, negative);
    SUBTRACT([belowZero, scalarView(length, float64)], { dtype: float64 }, belowZero);
    const step = scalarView(1 / (length * spacing), float64);
    return wrap(MULTIPLY([cycles, step], { dtype: float64, as: dtype }));
  });
}

function shifter(name: string, sign: number): Shift {
  return op(name, (x: unknown, options?: ShiftOptions): NDArray => {
    const { axes = null } = readOptions(options, ['axes']);
    const view = toView(x);
    const named = axes === null ? range(view.rank) : toIntegers(axes, 'axes');
    const shifts = named.map((axis) => sign * Math.floor(view.shape[toAxis(axis, view.rank)] / 2));
    return roll(wrap(view), shifts, { axis: named });
  }) as Shift;
}

/**
 * The frequency of each output of `fft`, in cycles per unit of `d`.
 * @example nd.fft.fftfreq(4, { d: 0.5 }) // => [0, 0.5, -1, -0.5]
 */
export const fftfreq = frequencies('fftfreq', (n) => [Math.ceil(n / 2), Math.floor(n / 2)]);

/**
 * The frequency of each output of `rfft` on `n` samples.
 * @example nd.fft.rfftfreq(4, { d: 1 / 8000 }) // => [0, 2000, 4000]
 */
export const rfftfreq = frequencies('rfftfreq', (n) => [Math.floor(n / 2) + 1, 0]);

/**
 * Moves frequency 0 to the middle of each axis.
 * @example nd.fft.fftshift([0, 1, 2, -2, -1]) // => [-2, -1, 0, 1, 2]
 */
export const fftshift = shifter('fftshift', 1);

/**
 * The inverse of `fftshift`, which differs from it for odd sizes.
 * @example nd.fft.ifftshift([-2, -1, 0, 1, 2]) // => [0, 1, 2, -2, -1]
 */
export const ifftshift = shifter('ifftshift', -1);
