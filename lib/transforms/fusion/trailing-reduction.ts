// A reduction takes the chain before it a cache-sized chunk at a time.

import type { View } from '../../core/view.js';
import type { Combiner } from '../../primitives/support/fusion.js';
import { kernel } from '../../runtime/kernel.js';
import type { Instruction, Operand } from '../graph/graph.js';
import type { Group } from './group.js';

const FUSED_REDUCTION = kernel<{
  op: number;
  combiner: number;
  partialDType: number;
  chunkBytes: number;
  paramCount: number;
  paramsAndChain: number[];
}>('fusedReduction');

/** A chunk of the chain's result stays in the L2 cache until it is reduced. */
const CHUNK_BYTES = 2 ** 17;

/** A chunk with fewer columns than this would use little of each cache line that it reads. */
const MIN_COLUMNS = 32;

/** In place of an op code: no result is spread over several chunks. */
const UNCUT = -1;

function combinerOf({ fusion, outputs }: Instruction): Combiner | undefined {
  return fusion?.kind === 'reduction' ? fusion.combinerFor(outputs[0].view.dtype) : undefined;
}

const longAxes = ({ shape }: View): number[] => [...shape.keys()].filter((at) => shape[at] > 1);

/** Whether the instruction is a reduction that can take its input in chunks. */
export function takesChain(instruction: Instruction): boolean {
  const { fusion, outputs, inputs } = instruction;
  if (fusion?.kind !== 'reduction' || inputs.length !== 1) return false;
  if (combinerOf(instruction) !== undefined) return true;
  const [input, output] = [inputs[0].view, outputs[0].view];
  const innermost = longAxes(input).at(-1) ?? 0;
  const columns = output.shape[innermost] > 1 ? MIN_COLUMNS : 1;
  return (input.size / output.size) * columns * input.dtype.itemSize <= CHUNK_BYTES;
}

/** Chunks are taken in C order, so the axes are sorted to follow the inputs' memory. */
function axisOrder(inputs: readonly Operand[], output: View, keepsOrder: boolean): number[] {
  const axes = longAxes(inputs[0].view);
  if (keepsOrder && axes.filter((axis) => output.shape[axis] === 1).length > 1) return axes;
  const stepAlong = (axis: number): number =>
    inputs.reduce((sum, { view }) => sum + Math.abs(view.strides[axis]) * view.dtype.itemSize, 0);
  return axes.sort((a, b) => stepAlong(b) - stepAlong(a));
}

/** In the format that native/kernels/fusion/fused.cpp describes. */
export function fuseReduction(reduction: Instruction, chain: Group): Instruction {
  const combiner = combinerOf(reduction);
  const output = reduction.outputs[0].view;
  // An index over several axes counts in their own order.
  const order = axisOrder(chain.inputs, output, combiner === undefined);
  const permute = ({ slot, view }: Operand): Operand => ({ slot, view: view.permute(order) });
  return {
    op: reduction.op,
    kernel: FUSED_REDUCTION,
    fusion: undefined,
    outputs: reduction.outputs.map(permute),
    inputs: chain.inputs.map(permute),
    params: FUSED_REDUCTION.encode({
      op: reduction.kernel.code,
      combiner: combiner?.kernel.code ?? UNCUT,
      partialDType: (combiner?.dtype ?? output.dtype).code,
      chunkBytes: CHUNK_BYTES,
      paramCount: reduction.params.length,
      paramsAndChain: [...reduction.params, ...chain.encodeChain()],
    }),
    parts: chain.parts,
  };
}
