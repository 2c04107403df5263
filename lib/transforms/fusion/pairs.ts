// Joins two arithmetic steps of a chain into one kernel, which saves storing and loading the value
// between them. The kernels are in native/kernels/fusion/pairs.cpp.

import { dtypes } from '../../core/dtype.js';
import { type Kernel, KernelFamily } from '../../runtime/kernel.js';
import type { Term } from '../graph/graph.js';

interface ChainStep {
  readonly term: Term;
  readonly kernel: Kernel;
  readonly inputs: readonly Term[];
}

const PAIRS = new Map<string, KernelFamily>();
for (const first of ['add', 'subtract', 'multiply']) {
  for (const second of ['add', 'subtract', 'subtractFrom', 'multiply', 'divide', 'square']) {
    const name = `${first},${second}`;
    PAIRS.set(name, new KernelFamily(name, second === 'square' ? 2 : 3));
  }
}

/** What the second step is called when the first's result is its right operand. */
const MIRRORED: Readonly<Record<string, string | undefined>> = {
  add: 'add',
  multiply: 'multiply',
  subtract: 'subtractFrom',
};

function join(first: ChainStep, second: ChainStep): ChainStep | undefined {
  const { dtype } = first.term.operand.view;
  const isPlainFloat = dtype === dtypes.float32 || dtype === dtypes.float64;
  if (!isPlainFloat || first.kernel.output !== dtype || second.kernel.output !== dtype)
    return undefined;
  const others = second.inputs.filter((input) => input !== first.term);
  let name: string | undefined = second.kernel.name;
  if (others.length === 0) name = name === 'multiply' || name === 'square' ? 'square' : undefined;
  else if (second.inputs[0] !== first.term) name = MIRRORED[name];
  const kernel = PAIRS.get(`${first.kernel.name},${name}`)?.get(dtype);
  return kernel && { ...second, kernel, inputs: [...first.inputs, ...others] };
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
