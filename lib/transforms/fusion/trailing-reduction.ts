// A reduction takes the chain before it a cache-sized chunk at a time.

import { type DTypeInfo, isInexact } from '../../core/dtype.js';
import { widenHalf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { kernel } from '../../runtime/kernel.js';
import type { Instruction, Operand } from '../graph/graph.js';
import type { Group } from './group.js';

const FUSED_REDUCTION = kernel('fusedReduction');

/** A chunk of the chain's result stays in the L2 cache until it is reduced. */
const CHUNK_BYTES = 2 ** 17;

/** A chunk with fewer columns than this would use little of each cache line that it reads. */
const MIN_COLUMNS = 32;

/** In place of an op code: no result is spread over several chunks. */
const UNCUT = -1;

/** Each reduction, and the one that combines its results for several chunks, if any can. */
const COMBINERS = new Map<string, string | undefined>([
  ['sum', 'sum'],
  ['nansum', 'sum'],
  ['countNonzero', 'sum'],
  ['countNotNaN', 'sum'],
  ['prod', 'prod'],
  ['min', 'min'],
  ['max', 'max'],
  ['nanmin', 'nanmin'],
  ['nanmax', 'nanmax'],
  ['any', 'any'],
  ['all', 'all'],
  ['nanprod', undefined],
  ['argmin', undefined],
  ['argmax', undefined],
  ['nanargmin', undefined],
  ['nanargmax', undefined],
  ['var', undefined],
  ['nanvar', undefined],
]);

function combinerOf({ kernel: { name }, outputs }: Instruction): string | undefined {
  // A chunk's product could overflow where the whole does not.
  return name === 'prod' && isInexact(outputs[0].view.dtype) ? undefined : COMBINERS.get(name);
}

/** A half type would round each chunk's sum. */
function partialDType(combiner: string | undefined, result: DTypeInfo): DTypeInfo {
  return combiner === 'sum' ? widenHalf(result) : result;
}

const longAxes = ({ shape }: View): number[] => [...shape.keys()].filter((at) => shape[at] > 1);

/** Whether the instruction is a reduction that can take its input in chunks. */
export function takesChain(instruction: Instruction): boolean {
  const { kernel, outputs, inputs } = instruction;
  if (!COMBINERS.has(kernel.name) || inputs.length !== 1 || outputs.length !== 1) return false;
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
    outputs: reduction.outputs.map(permute),
    inputs: chain.inputs.map(permute),
    params: [
      reduction.kernel.code,
      combiner === undefined ? UNCUT : kernel(combiner).code,
      partialDType(combiner, output.dtype).code,
      CHUNK_BYTES,
      reduction.params.length,
      ...reduction.params,
      ...chain.encodeChain(),
    ],
    parts: chain.parts,
  };
}
