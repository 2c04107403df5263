// A reduction computes the chain before it a little at a time, and never stores it.

import { axesByStride } from '../../core/extent.js';
import { range } from '../../core/shape.js';
import { FUSED_REDUCTION } from '../../runtime/fused-reduction.js';
import type { Instruction, Operand } from '../graph/graph.js';
import type { Group } from './group.js';

/**
 * The order in which the fused kernel must be given the axes, if any gives the eager bits. The way
 * that a sum rounds depends on its input's strides, and that kernel's input is packed in C order.
 */
function axisOrder({ fusion, inputs }: Instruction): number[] | undefined {
  if (fusion?.kind !== 'reduction' || inputs.length !== 1) return undefined;
  const { view } = inputs[0];
  if (fusion.picksInCOrder(view.dtype)) return range(view.rank);
  const order = axesByStride(view);
  return view.permute(order).isDense() ? order : undefined;
}

/** Whether the instruction is a reduction that can compute its own input. */
export function takesChain(instruction: Instruction): boolean {
  return axisOrder(instruction) !== undefined;
}

export function fuseReduction(reduction: Instruction, chain: Group): Instruction {
  const order = axisOrder(reduction) as number[];
  const permute = ({ slot, view }: Operand): Operand => ({ slot, view: view.permute(order) });
  return {
    op: reduction.op,
    kernel: FUSED_REDUCTION,
    fusion: undefined,
    outputs: reduction.outputs.map(permute),
    inputs: chain.inputs.map(permute),
    params: FUSED_REDUCTION.encode({
      op: reduction.kernel.code,
      paramCount: reduction.params.length,
      paramsAndChain: [...reduction.params, ...chain.encodeChain()],
    }),
    parts: chain.parts,
  };
}

/** The chain in an instruction that `fuseReduction` made. */
export function chainOf({ params }: Instruction): number[] {
  const [, paramCount, ...paramsAndChain] = params;
  return paramsAndChain.slice(paramCount);
}
