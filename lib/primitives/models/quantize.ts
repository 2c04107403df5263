// Checks of the scales and zero points that come as arrays. Quantizing itself is elementwise.

import type { DTypeInfo } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { NO_OUT, primitive } from '../support/define.js';

const SCALES_KERNEL = kernel('checkScales');
const ZERO_POINTS_KERNEL = kernel<{ lowest: number }>('checkZeroPoints');

/** A copy in the float `dtype`. Throws unless every element of that is positive and finite. */
export const CHECK_SCALES = primitive<{ dtype: DTypeInfo }>({
  name: 'checkScales',
  writesTo: NO_OUT,
  result: ([{ shape }], { dtype }) => ({ shape, dtype }),
  lower: (target, inputs) => emit(SCALES_KERNEL, [target], inputs),
});

/** A copy in the float `dtype`. Throws unless all are among the 256 integers from `lowest` up. */
export const CHECK_ZERO_POINTS = primitive<{ dtype: DTypeInfo; lowest: number }>({
  name: 'checkZeroPoints',
  writesTo: NO_OUT,
  result: ([{ shape }], { dtype }) => ({ shape, dtype }),
  lower: (target, inputs, attributes) => emit(ZERO_POINTS_KERNEL, [target], inputs, attributes),
});
