// From recorded instructions to passes. The fuser takes different slots to be different memory,
// which matters once a function writes to its inputs.

import { fuse } from '../fusion/fusion.js';
import { type Instruction, type Slot, writesInput } from '../graph/graph.js';
import { writeInPlace } from './in-place.js';
import { WriteBacks } from './write-backs.js';

/** `kept` are the slots whose values the caller needs afterwards. */
export type Planner = (recorded: readonly Instruction[], kept: ReadonlySet<Slot>) => Instruction[];

/** For calls in which no written input shares memory with another input. */
export const planForSeparateInputs: Planner = (recorded, kept) => {
  if (!recorded.some(writesInput)) return fuse(recorded, kept);
  const { instructions, issued } = new WriteBacks(recorded);
  return writeInPlace(fuse(instructions, kept), issued);
};

/** For any call. Each write to an input runs alone, as it would eagerly, and nothing moves past it. */
export const planForOverlappingInputs: Planner = (recorded, kept) => {
  const neededLater = new Set(kept);
  const stretches: Instruction[][] = [];
  for (let end = recorded.length; end > 0; ) {
    let begin = end - 1;
    const isWrite = writesInput(recorded[begin]);
    while (!isWrite && begin > 0 && !writesInput(recorded[begin - 1])) begin--;
    const stretch = recorded.slice(begin, end);
    const passes = isWrite ? stretch : fuse(stretch, neededLater);
    for (const { outputs, inputs } of passes) {
      for (const { slot } of [...outputs, ...inputs]) neededLater.add(slot);
    }
    stretches.push(passes);
    end = begin;
  }
  return stretches.reverse().flat();
};
