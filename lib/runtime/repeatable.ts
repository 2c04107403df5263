// Deferral and `compile` both compute a cheap step again for each reader, in place of storing it.

import type { View } from '../core/view.js';
import { ElementwiseKernel, type Kernel } from './kernel.js';

/** An operand that is broadcast at least this many times costs little to read again. */
const MIN_REPEATS = 4;

export const isSmallBeside = (input: View, output: View): boolean =>
  input.size * MIN_REPEATS <= output.size;

/** Whether running an instruction on stored inputs takes no longer than reading its result back. */
export function isFreeToRepeat(
  kernel: Kernel<never>,
  output: View,
  inputs: readonly View[],
): boolean {
  if (kernel instanceof ElementwiseKernel && kernel.cost > 0) return false;
  let bytesPerElement = 0;
  for (const input of inputs) {
    if (isSmallBeside(input, output)) continue;
    // A strided operand would be gathered again each time.
    if (input.strides.at(-1) !== output.strides.at(-1)) return false;
    bytesPerElement += input.dtype.itemSize;
  }
  return bytesPerElement <= output.dtype.itemSize;
}
