// A temporary that is read both before and after a reduction, as `x - mean` is in a layer norm,
// would be stored in full. If it takes one cheap step, each reader does better to compute its own.

import { coversStorage } from '../../core/extent.js';
import { isFreeToRepeat, isSmallBeside } from '../../runtime/repeatable.js';
import {
  type Instruction,
  isElementwise,
  isInput,
  type Operand,
  type Slot,
} from '../graph/graph.js';

/** Positions in the program, ascending. */
interface Uses {
  readonly writers: number[];
  readonly readers: number[];
}

function usesIn(instructions: readonly Instruction[]): Map<Slot, Uses> {
  const uses = new Map<Slot, Uses>();
  const note = (operands: readonly Operand[], as: keyof Uses, position: number): void => {
    for (const { slot } of operands) {
      if (!uses.has(slot)) uses.set(slot, { writers: [], readers: [] });
      const positions = (uses.get(slot) as Uses)[as];
      if (positions.at(-1) !== position) positions.push(position);
    }
  };
  instructions.forEach(({ outputs, inputs }, position) => {
    note(outputs, 'writers', position);
    note(inputs, 'readers', position);
  });
  return uses;
}

const isReduction = ({ fusion }: Instruction): boolean => fusion?.kind === 'reduction';

/** `kept` are the slots whose values the caller needs afterwards. */
export function recomputeAcrossReductions(
  instructions: readonly Instruction[],
  kept: ReadonlySet<Slot>,
): readonly Instruction[] {
  if (!instructions.some(isReduction)) return instructions;
  const uses = usesIn(instructions);
  const usesOf = ({ slot }: Operand): Uses => uses.get(slot) as Uses;
  let count = 0;
  const reductionsBefore = instructions.map((it) => (isReduction(it) ? count++ : count));

  const isStored = (operand: Operand): boolean => {
    const { writers, readers } = usesOf(operand);
    return readers.length > 1 || !writers.some((at) => isElementwise(instructions[at]));
  };

  /** Whether it is free to repeat, and reads only what is stored in any case. */
  const isCheap = ({ fusion, kernel, outputs, inputs }: Instruction, position: number): boolean => {
    if (fusion?.kind !== 'elementwise') return false;
    if (inputs.some((input) => usesOf(input).writers.some((at) => at >= position))) return false;
    const output = outputs[0].view;
    const large = inputs.filter(({ view }) => !isSmallBeside(view, output));
    const views = inputs.map(({ view }) => view);
    return large.length > 0 && large.every(isStored) && isFreeToRepeat(kernel, output, views);
  };

  /** The reader that should have a copy of the instruction to itself, if any. */
  const laterReaderOf = (instruction: Instruction, position: number): number | undefined => {
    if (!isCheap(instruction, position)) return undefined;
    const [output] = instruction.outputs;
    const { writers, readers } = usesOf(output);
    if (kept.has(output.slot) || isInput(output.slot) || !coversStorage(output.view))
      return undefined;
    if (writers.length > 1 || readers.length !== 2 || readers[0] < position) return undefined;
    const canFuse = (at: number): boolean =>
      instructions[at].fusion !== undefined &&
      [...instructions[at].inputs, ...instructions[at].outputs].every(
        ({ view }) => view.size <= output.view.size,
      );
    const areApart = reductionsBefore[readers[1]] > reductionsBefore[readers[0]];
    return areApart && readers.every(canFuse) ? readers[1] : undefined;
  };

  const rewritten = [...instructions];
  return instructions.flatMap((original, position) => {
    const instruction = rewritten[position];
    const reader = laterReaderOf(original, position);
    if (reader === undefined) return [instruction];
    const shared = original.outputs[0].slot;
    const own: Slot = { byteLength: shared.byteLength };
    const move = ({ slot, view }: Operand): Operand => ({
      slot: slot === shared ? own : slot,
      view,
    });
    rewritten[reader] = { ...rewritten[reader], inputs: rewritten[reader].inputs.map(move) };
    return [instruction, { ...instruction, outputs: instruction.outputs.map(move) }];
  });
}
