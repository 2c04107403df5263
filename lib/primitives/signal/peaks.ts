// The searches behind `findPeaks`. The signals are the rows of a float64 matrix, and a *position* is
// a place in it in C order. Every result is a position or a flag, and ordinary ops do the arithmetic.

import { dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { type KernelParameters, kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { NO_OUT, primitive, primitiveOfSeveral } from '../support/define.js';
import type { Apply } from '../support/primitive.js';

const packed = (inputs: readonly View[]): View[] => inputs.map((input) => densify(input));

/** Gives a flag for each element of its last input. */
function flagging<A extends KernelParameters<A> | undefined>(name: string): Apply<A> {
  const flags = kernel<A>(name);
  return primitive<A>({
    name,
    writesTo: NO_OUT,
    result: (inputs) => ({ shape: inputs[inputs.length - 1].shape, dtype: dtypes.bool }),
    lower: (target, inputs, attributes) => emit(flags, [target], packed(inputs), attributes),
  });
}

/** Takes the signals, then a position for each peak, and gives two more positions for each. */
function searching<A extends KernelParameters<A> | undefined>(
  name: string,
): (inputs: readonly View[], attributes: A) => View[] {
  const search = kernel<A>(name);
  return primitiveOfSeveral<A>({
    name,
    results: ([, { shape }]) => [0, 1].map(() => ({ shape, dtype: dtypes.int64 })),
    lower: (targets, inputs, attributes) => emit(search, targets, packed(inputs), attributes),
  });
}

/** Flags the first sample of each *plateau*: one or more equal samples between two lower ones. */
export const MARK_PLATEAUS = flagging<undefined>('markPlateaus');

/** From the first sample of each plateau, its middle one and its last. */
export const SPAN_PLATEAUS = searching<undefined>('spanPlateaus');

/**
 * Takes the peaks' ascending positions in rows of `length`, and their order from lowest to highest.
 * Flags those that remain when each in turn, from the highest, removes any nearer than `distance`.
 */
export const THIN_PEAKS = flagging<{ length: number; distance: number }>('thinPeaks');

/** On each side, the lowest sample before a higher one than the peak, at most `reach` away. */
export const PEAK_BASES = searching<{ reach: number }>('peakBases');

/**
 * Also takes a level for each peak, and its two bases. On each side, gives the first sample that is
 * not above the level, or else the base.
 */
export const PEAK_CROSSINGS = searching<undefined>('peakCrossings');
