import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { promote, quotientOf, realOf } from '../../core/promotion.js';
import { type Shape, sameShape, withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { castTo } from '../support/copy.js';
import { primitive } from '../support/define.js';

/**
 * Which side of a transform is real, if either. That side has the whole signal, and the other has
 * only the frequencies from 0 up.
 */
export type Sides = 'complex' | 'fromReal' | 'toReal';

/** The transform along one axis. */
export interface FftPass {
  readonly axis: number;
  /** The length of the whole signal. The input is cut, or padded with zeros, to fit. */
  readonly length: number;
  /** Only the first pass may be from real values, and only the last to them. */
  readonly sides: Sides;
}

export interface FftAttributes {
  /** In the order that they run. */
  readonly passes: readonly FftPass[];
  readonly isInverse: boolean;
  /** What each pass divides its results by: its length, the square root of that, or nothing. */
  readonly divisor: 'length' | 'root' | 'none';
}

const KERNEL = kernel<{ axis: number; length: number; isInverse: boolean; scale: number }>('fft');

function scaleOf(length: number, divisor: FftAttributes['divisor']): number {
  if (divisor === 'none') return 1;
  return 1 / (divisor === 'root' ? Math.sqrt(length) : length);
}

function shapeAfter(shape: Shape, { axis, length, sides }: FftPass): Shape {
  return withEntry(shape, axis, sides === 'fromReal' ? Math.floor(length / 2) + 1 : length);
}

function dtypeAfter(complex: DTypeInfo, pass: FftPass | undefined): DTypeInfo {
  return pass?.sides === 'toReal' ? realOf(complex) : complex;
}

/** The dtype that a dtype is transformed in. */
function complexFor(dtype: DTypeInfo): DTypeInfo {
  return promote(quotientOf(dtype), dtypes.complex64);
}

/** The discrete Fourier transform along each of some axes. Along none, it is a cast to complex. */
export const FFT = primitive<FftAttributes>({
  name: 'fft',
  result: (inputs, { passes }) => ({
    shape: passes.reduce(shapeAfter, inputs[0].shape),
    dtype: dtypeAfter(complexFor(inputs[0].dtype), passes.at(-1)),
  }),
  lower(target, inputs, { passes, isInverse, divisor }) {
    const source = inputs[0];
    if (passes.length === 0) return void copyInto(target, source);
    const complex = complexFor(source.dtype);
    // A real input takes half the work, even where the whole spectrum is wanted.
    const readsComplex = source.dtype.kind === 'complex' || passes[0].sides === 'toReal';
    let from = castTo(source, readsComplex ? complex : realOf(complex));
    for (const pass of passes) {
      const { axis, length } = pass;
      const shape = shapeAfter(from.shape, pass);
      const dtype = dtypeAfter(complex, pass);
      const fits = (view: View): boolean => view.dtype === dtype && sameShape(view.shape, shape);
      // A pass writes to the target if it fits there, and otherwise over the temporary that it
      // reads. Only if that does not fit either does it take new memory.
      let to = from;
      if (fits(target)) to = target;
      else if (from === source || from === target || !fits(from)) to = allocate(shape, dtype);
      emit(KERNEL, [to], [from], { axis, length, isInverse, scale: scaleOf(length, divisor) });
      from = to;
    }
  },
});
