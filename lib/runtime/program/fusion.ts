// Merges chains of elementwise instructions, from each chain's end backwards.

import { coversStorage, type Instruction, isElementwise, type Slot } from './graph.js';
import { Group } from './group.js';

/** Positions in the program. */
interface Uses {
  readonly readers: number[];
  readonly writers: number[];
}

function findUses(instructions: readonly Instruction[]): (slot: Slot) => Uses {
  const all = new Map<Slot, Uses>();
  const usesOf = (slot: Slot): Uses => {
    if (!all.has(slot)) all.set(slot, { readers: [], writers: [] });
    return all.get(slot) as Uses;
  };
  instructions.forEach(({ inputs, outputs }, position) => {
    for (const { slot } of inputs) usesOf(slot).readers.push(position);
    for (const { slot } of outputs) usesOf(slot).writers.push(position);
  });
  return usesOf;
}

/** These reductions may be applied to chunks of their input, and then to the chunks' results. */
const ASSOCIATIVE = new Set(['sum', 'prod', 'min', 'max', 'any', 'all']);

function canEndChain({ kernel, outputs, inputs, params }: Instruction): boolean {
  if (isElementwise(kernel)) return true;
  if (!ASSOCIATIVE.has(kernel.name) || inputs.length !== 1 || params.length !== 0) return false;
  // A half type would round each chunk's result.
  return !outputs[0].view.dtype.name.endsWith('float16');
}

/** `kept` are the slots whose values the caller needs afterwards. */
export function fuse(instructions: readonly Instruction[], kept: ReadonlySet<Slot>): Instruction[] {
  const usesOf = findUses(instructions);
  const UNUSED = -1;
  /** For each instruction decided so far: the position where it runs, or UNUSED. */
  const runsAt = new Map<number, number>();

  /** The instruction that alone writes all of `slot`, if only the chain ending at `end` needs it. */
  const soleProducer = (slot: Slot, end: number): number | undefined => {
    const { readers, writers } = usesOf(slot);
    if (kept.has(slot) || writers.length !== 1 || writers[0] >= end) return undefined;
    const { kernel, inputs, outputs } = instructions[writers[0]];
    const isPrivate = readers.every((at) => runsAt.get(at) === end || runsAt.get(at) === UNUSED);
    const inputsLast = inputs.every((input) =>
      usesOf(input.slot).writers.every((at) => at < writers[0] || at > end),
    );
    const canMove = isElementwise(kernel) && coversStorage(outputs[0].view) && inputsLast;
    return isPrivate && canMove ? writers[0] : undefined;
  };

  const growGroup = (end: number): Instruction => {
    const group = new Group(instructions[end]);
    const absorbOne = (slot: Slot): boolean => {
      const producer = soleProducer(slot, end);
      if (producer === undefined || !group.absorb(instructions[producer])) return false;
      runsAt.set(producer, end);
      return true;
    };
    while (group.slots.some(absorbOne));
    return group.toInstruction();
  };

  // Only elementwise results are dropped when unused: other instructions may have a fault to report.
  for (let position = instructions.length - 1; position >= 0; position--) {
    const { kernel, outputs } = instructions[position];
    if (!isElementwise(kernel) || kept.has(outputs[0].slot)) continue;
    const { readers, writers } = usesOf(outputs[0].slot);
    if (writers.length === 1 && readers.every((at) => runsAt.get(at) === UNUSED)) {
      runsAt.set(position, UNUSED);
    }
  }

  const fused: Instruction[] = [];
  for (let position = instructions.length - 1; position >= 0; position--) {
    if (runsAt.has(position)) continue;
    runsAt.set(position, position);
    const instruction = instructions[position];
    fused.push(canEndChain(instruction) ? growGroup(position) : instruction);
  }
  return fused.reverse();
}
