import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitive } from '../support/define.js';

/** The ops of native/kernels/reductions/combine.h. */
export type Combine = 'add' | 'multiply' | ExactCombine;

type ExactCombine = 'minimum' | 'maximum' | 'fmin' | 'fmax' | `bitwise${'And' | 'Or' | 'Xor'}`;

export interface AccumulateAttributes {
  readonly axis: number;
  readonly combine: ExactCombine;
}

const KERNEL = kernel<AccumulateAttributes>('accumulate');

/** A running extreme or bitwise op, in the input's dtype. */
export const ACCUMULATE = primitive<AccumulateAttributes>({
  name: 'accumulate',
  result: ([{ shape, dtype }]) => ({ shape, dtype }),
  lower: (target, inputs, attributes) => emit(KERNEL, [target], inputs, attributes),
});
