// What every transform shares: its options, its precision, and the order of its axes.

import type { DType, IntegerDType } from '../../types/dtype.js';
import { fail } from '../core/errors.js';
import type { Integers, NDArray } from '../core/ndarray.js';
import { range } from '../core/shape.js';
import type { View } from '../core/view.js';
import { readOptions, toAxis, toChoice, toInteger, toIntegers } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { type OutOptions, resultOf, toOut } from '../ops/support/output.js';
import { FFT, type FftAttributes, type FftPass, type Sides } from '../primitives/fft/transform.js';
import { op } from '../runtime/op.js';

/** The direction that is divided by the length; `'ortho'` divides both by its square root. */
export type Norm = 'backward' | 'ortho' | 'forward';

export interface FftOptions<O extends DType = DType> extends OutOptions<O> {
  /**
   * The length of the transform. The input is cut, or padded with zeros, to fit.
   * @default The size of the axis
   */
  n?: number | bigint | null;
  /** The axis to transform. @default -1 */
  axis?: number;
  /**
   * Which direction is divided by the length: the inverse for `'backward'`, the other for
   * `'forward'`. `'ortho'` divides both by its square root.
   * @default 'backward'
   */
  norm?: Norm | null;
}

export interface FftnOptions<O extends DType = DType> extends OutOptions<O> {
  /**
   * The length of the transform on each of `axes`; -1 keeps the input's.
   * @default The sizes of the axes
   */
  s?: Integers | null;
  /**
   * The axes to transform. `null` is all of them, or the last ones, as many as `s` has.
   * @default null
   */
  axes?: Integers | null;
  /**
   * Which direction is divided by the length: the inverse for `'backward'`, the other for
   * `'forward'`. `'ortho'` divides both by its square root.
   * @default 'backward'
   */
  norm?: Norm | null;
}

type Double = 'bool' | IntegerDType | 'float64' | 'complex128';

/** The complex dtype that a dtype is transformed in. */
export type SpectrumOf<D extends DType> = D extends Double ? 'complex128' : 'complex64';

/** The real dtype of that precision. */
export type SignalOf<D extends DType> = D extends Double ? 'float64' : 'float32';

type Direction = 'forward' | 'inverse';

const NORMS = ['backward', 'ortho', 'forward'] as const;

function passAlong(source: View, axis: number, given: number | undefined, sides: Sides): FftPass {
  const length = given ?? (sides === 'toReal' ? 2 * (source.shape[axis] - 1) : source.shape[axis]);
  if (length < 1) {
    const reason = given === undefined ? `, from a size of ${source.shape[axis]}` : '';
    fail('ERR_ND_VALUE', `the length on axis ${axis} must be at least 1, got ${length}${reason}`);
  }
  return { axis, length, sides };
}

function divisorFor(direction: Direction, norm: Norm): FftAttributes['divisor'] {
  if (norm === 'ortho') return 'root';
  return (norm === 'backward') === (direction === 'inverse') ? 'length' : 'none';
}

function runPasses(
  source: View,
  passes: readonly FftPass[],
  direction: Direction,
  options: Pick<FftOptions, 'norm' | 'out'>,
): NDArray {
  const norm = toChoice(options.norm ?? undefined, 'norm', NORMS, 'backward');
  if (source.dtype.kind === 'complex' && passes[0]?.sides === 'fromReal') {
    fail('ERR_ND_DTYPE', `needs real input, got ${source.dtype.name}`);
  }
  const { out } = options;
  const attributes = {
    passes,
    isInverse: direction === 'inverse',
    divisor: divisorFor(direction, norm),
  };
  return resultOf(out, FFT([source], attributes, toOut(out)));
}

/** @internal */
export function alongOneAxis<F>(name: string, sides: Sides, direction: Direction): F {
  return op(name, (x: unknown, options?: FftOptions): NDArray => {
    const given = readOptions(options, ['n', 'axis', 'norm', 'out']);
    const { n = null, axis = -1 } = given;
    const source = toView(x);
    const length = n === null ? undefined : toInteger(n, 'n');
    const pass = passAlong(source, toAxis(axis, source.rank), length, sides);
    return runPasses(source, [pass], direction, given);
  }) as F;
}

/** @internal */
export function alongAxes<F>(
  name: string,
  sides: Sides,
  direction: Direction,
  usual?: number[],
): F {
  return op(name, (x: unknown, options?: FftnOptions): NDArray => {
    const given = readOptions(options, ['s', 'axes', 'norm', 'out']);
    const { s = null, axes = usual ?? null } = given;
    const source = toView(x);
    const lengths = s === null ? undefined : toIntegers(s, 's');
    const count = lengths?.length ?? source.rank;
    const named = axes === null ? range(count).map((at) => at - count) : toIntegers(axes, 'axes');
    if (lengths !== undefined && lengths.length !== named.length) {
      fail('ERR_ND_SHAPE', `${lengths.length} lengths do not match ${named.length} axes`);
    }
    if (named.length === 0 && sides !== 'complex') fail('ERR_ND_AXIS', 'needs at least one axis');

    const passes = named.map((each, index) => {
      const axis = toAxis(each, source.rank);
      const length = lengths?.[index] === -1 ? source.shape[axis] : lengths?.[index];
      return passAlong(source, axis, length, index === named.length - 1 ? sides : 'complex');
    });
    // The real side comes first on the way there, and last on the way back.
    return runPasses(source, sides === 'toReal' ? passes : passes.reverse(), direction, given);
  }) as F;
}
