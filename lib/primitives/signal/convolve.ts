import { type DTypeInfo, dtypes, isInteger } from '../../core/dtype.js';
import { promote } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { ADD, SUBTRACT } from '../elementwise/common.js';
import { castTo } from '../support/copy.js';
import { NO_OUT, primitive } from '../support/define.js';
import { writePacked } from '../support/rows.js';

export interface ConvolveAttributes {
  /** The index of the first result to keep, among those of every overlap. */
  readonly start: number;
  /** How many results to keep. */
  readonly length: number;
  /** Whether the second input is conjugated first. */
  readonly conjugates: boolean;
  /** Whether long inputs may go through the FFT, whose error is relative to the largest results. */
  readonly mayUseFft: boolean;
}

const KERNEL = kernel<{ start: number; mayUseFft: boolean }>('convolve');

/**
 * Integers wrap to the same result at any width and sign. Bools are summed as floats, since a sum
 * of them must not wrap to 0.
 */
function workingDType(dtype: DTypeInfo): DTypeInfo {
  if (isInteger(dtype)) return dtype.itemSize === 8 ? dtypes.uint64 : dtypes.uint32;
  return promote(dtype, dtypes.float32);
}

/** From four real convolutions. */
function convolveComplex(target: View, a: View, v: View, attributes: ConvolveAttributes): void {
  const [re, im] = [target.part(0), target.part(1)];
  const { dtype, shape } = re;
  const convolveParts = (ofA: 0 | 1, ofV: 0 | 1): View => {
    const sums = allocate(shape, dtype);
    emit(KERNEL, [sums], [a.part(ofA), v.part(ofV)], attributes);
    return sums;
  };
  const [forRe, forIm] = attributes.conjugates ? [ADD, SUBTRACT] : [SUBTRACT, ADD];
  forRe([convolveParts(0, 0), convolveParts(1, 1)], { dtype }, re);
  forIm([convolveParts(1, 0), convolveParts(0, 1)], { dtype }, im);
}

/** A stretch of the linear convolution of two lists that are not empty, in their common dtype. */
export const CONVOLVE = primitive<ConvolveAttributes>({
  name: 'convolve',
  writesTo: NO_OUT,
  result: (inputs, { length }) => ({
    shape: [length],
    dtype: promote(inputs[0].dtype, inputs[1].dtype),
  }),
  lower(target, inputs, attributes) {
    const { dtype } = target;
    if (dtype.kind === 'complex') {
      convolveComplex(target, castTo(inputs[0], dtype), castTo(inputs[1], dtype), attributes);
    } else {
      writePacked(target, (sums) => emit(KERNEL, [sums], inputs, attributes), workingDType(dtype));
    }
  },
});
