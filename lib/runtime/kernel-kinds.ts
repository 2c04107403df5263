// Kernels that `compile` treats in a way of their own, without knowing what they compute.

import type { View } from '../core/view.js';
import { Kernel, type KernelParameters, kernel } from './kernel.js';

/**
 * A kernel that passes its sums through a chain of elementwise ops before it stores them. That chain is
 * its last parameter, and may be empty. The chain's inputs are the sums, and then the instruction's
 * inputs after the `factorCount` first, which have the output's shape.
 */
export class ProductKernel<
  P extends KernelParameters<P> & { chain: readonly number[] },
> extends Kernel<P> {
  readonly factorCount: number;
  /** Whether the kernel can run a chain for this output. */
  readonly takesChain: (output: View) => boolean;

  constructor(name: string, factorCount: number, takesChain = (_: View): boolean => true) {
    super(name, kernel(name).code);
    this.factorCount = factorCount;
    this.takesChain = takesChain;
  }
}

/**
 * A kernel that only lays its one input out for another kernel, and writes all of a new output. If the
 * input is captured, a compiled function runs it only when that has changed.
 */
export class PreparingKernel extends Kernel {
  constructor(name: string) {
    super(name, kernel(name).code);
  }
}
