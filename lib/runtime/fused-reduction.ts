import { kernel } from './kernel.js';

/**
 * Reduces the result of a chain of elementwise ops without storing it, and gives the bits that the
 * reduction would give on that result packed in C order.
 *
 * The inputs broadcast together to the chain's shape. The output has that rank, with size 1 on the
 * reduced axes.
 */
export const FUSED_REDUCTION = kernel<{
  /** The code of the reduction's kernel. */
  op: number;
  paramCount: number;
  /** That kernel's own parameters, then the chain, as native/kernels/fusion/chain.h describes. */
  paramsAndChain: number[];
}>('fusedReduction');
