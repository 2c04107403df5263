// Joins two arithmetic steps of a chain into one kernel, which saves storing and loading the value
// between them. The kernels are in native/kernels/fusion/pairs.cpp.

import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import type { Fusion } from '../../primitives/support/fusion.js';
import { ElementwiseKernel, type Kernel, KernelFamily } from '../../runtime/kernel.js';
import type { Term } from '../graph/graph.js';

interface ChainStep {
  readonly term: Term;
  readonly kernel: Kernel<never>;
  readonly fusion: Fusion | undefined;
  readonly inputs: readonly Term[];
}

/** A pair is elementwise, but is no half of another pair. */
const PAIRED: Fusion = { kind: 'elementwise' };

const families = new Map<string, KernelFamily>();

function pairKernel(name: string, dtype: DTypeInfo, arity: number): Kernel {
  const family = families.get(name) ?? new KernelFamily(name);
  families.set(name, family);
  return family.get(arity, dtype);
}

/** A half type must be rounded between the two steps, so only float32 and float64 are joined. */
function computesIn({ kernel }: ChainStep, dtype: DTypeInfo): boolean {
  const isPlainFloat = dtype === dtypes.float32 || dtype === dtypes.float64;
  return isPlainFloat && kernel instanceof ElementwiseKernel && kernel.output === dtype;
}

function join(first: ChainStep, second: ChainStep): ChainStep | undefined {
  const { dtype } = first.term.operand.view;
  if (first.fusion?.kind !== 'elementwise' || second.fusion?.kind !== 'elementwise')
    return undefined;
  if (!computesIn(first, dtype) || !computesIn(second, dtype)) return undefined;
  const others = second.inputs.filter((input) => input !== first.term);
  const side = second.inputs[0] === first.term ? 'left' : 'right';
  const { leads } = first.fusion;
  const follows = second.fusion.follows?.[others.length === 0 ? 'all' : side];
  if (leads === undefined || follows === undefined) return undefined;
  const inputs = [...first.inputs, ...others];
  const kernel = pairKernel(`${leads},${follows}`, dtype, inputs.length);
  return { term: second.term, kernel, fusion: PAIRED, inputs };
}

/** `results` are the terms needed outside the chain. */
export function joinPairs(steps: readonly ChainStep[], results: readonly Term[]): ChainStep[] {
  const readers = new Map<Term, number>(results.map((term) => [term, 1]));
  for (const { inputs } of steps) {
    for (const input of new Set(inputs)) readers.set(input, (readers.get(input) ?? 0) + 1);
  }
  const joined: ChainStep[] = [];
  for (const step of steps) {
    let next = step;
    for (const input of step.inputs) {
      const index =
        readers.get(input) === 1 ? joined.findLastIndex(({ term }) => term === input) : -1;
      const pair = index < 0 ? undefined : join(joined[index], step);
      if (pair === undefined) continue;
      joined.splice(index, 1);
      next = pair;
      break;
    }
    joined.push(next);
  }
  return joined;
}
