// Gives each slot a buffer. Temporaries that are never live together share one.

import { extentOf, type Instruction, isInput, type Slot } from './graph.js';

export interface BufferPlan {
  /** None for a buffer of temporaries. */
  readonly slot: Slot | undefined;
  /** The bytes of the slot that the program touches. Only an input's start after 0. */
  begin: number;
  end: number;
}

/** The widest alignment that a dtype needs. */
const ALIGNMENT = 8;

const slotsOf = ({ outputs, inputs }: Instruction): Set<Slot> =>
  new Set([...outputs, ...inputs].map(({ slot }) => slot));

/** The smallest that is large enough or, failing that, the largest, which then grows. */
function takeSpare(spare: BufferPlan[], byteLength: number): BufferPlan | undefined {
  spare.sort((a, b) => a.end - b.end);
  return spare
    .splice(
      spare.findIndex(({ end }) => end >= byteLength),
      1,
    )
    .at(0);
}

export function planBuffers(
  instructions: readonly Instruction[],
  kept: ReadonlySet<Slot>,
): Map<Slot, BufferPlan> {
  const plans = new Map<Slot, BufferPlan>();
  const lastUse = new Map<Slot, Instruction>();
  for (const slot of kept) plans.set(slot, { slot, begin: 0, end: slot.byteLength });
  for (const instruction of instructions) {
    for (const slot of slotsOf(instruction)) lastUse.set(slot, instruction);
  }

  const spare: BufferPlan[] = [];
  for (const instruction of instructions) {
    for (const { slot, view } of [...instruction.outputs, ...instruction.inputs]) {
      let plan = plans.get(slot);
      if (isInput(slot)) {
        const [begin, end] = extentOf(view).map((at) => Math.min(at, slot.byteLength));
        plan ??= { slot, begin: Infinity, end };
        plan.begin = Math.min(plan.begin, begin - (begin % ALIGNMENT));
        plan.end = Math.max(plan.end, end);
      } else {
        plan ??= takeSpare(spare, slot.byteLength) ?? { slot: undefined, begin: 0, end: 0 };
        plan.end = Math.max(plan.end, slot.byteLength);
      }
      plans.set(slot, plan);
    }
    for (const slot of slotsOf(instruction)) {
      const plan = plans.get(slot) as BufferPlan;
      if (plan.slot === undefined && lastUse.get(slot) === instruction) spare.push(plan);
    }
  }
  return plans;
}
