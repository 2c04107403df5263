// Gives each slot a buffer. Temporaries that are never live together share one.

import { extentOf } from '../../core/extent.js';
import { merged, type Span } from '../../core/span.js';
import { type Instruction, isInput, type Slot } from '../graph/graph.js';

export interface BufferPlan {
  /** None for a buffer of temporaries. */
  readonly slot: Slot | undefined;
  /** The bytes of the slot that the program touches. Only an input's start after 0. */
  begin: number;
  end: number;
  /** Whether it is an input that the program changes. */
  isWritten: boolean;
  /** The parts of an input that it reads, in ascending order. */
  reads: Span[];
  /** The parts that it writes, without the writes whose place depends on values. */
  writes: Span[];
}

/** The widest alignment that a dtype needs. */
const ALIGNMENT = 8;

const slotsOf = ({ outputs, inputs }: Instruction): Set<Slot> =>
  new Set([...outputs, ...inputs].map(({ slot }) => slot));

function newPlan(slot: Slot | undefined, begin: number, end: number): BufferPlan {
  return { slot, begin, end, isWritten: false, reads: [], writes: [] };
}

const binOf = (byteLength: number): number => Math.ceil(Math.log2(byteLength + 1)) + 1;

/** Free buffers, by size to within a factor of two. */
class Spares {
  readonly #bins: BufferPlan[][] = [];

  add(plan: BufferPlan): void {
    const bin = binOf(plan.end);
    this.#bins[bin] ??= [];
    this.#bins[bin].push(plan);
  }

  /** One of about this size, so that a small temporary does not hold a large buffer. */
  take(byteLength: number): BufferPlan | undefined {
    const bin = binOf(byteLength);
    return this.#bins[bin]?.pop() ?? this.#bins[bin + 1]?.pop() ?? this.#bins[bin - 1]?.pop();
  }
}

export function planBuffers(
  instructions: readonly Instruction[],
  kept: ReadonlySet<Slot>,
): Map<Slot, BufferPlan> {
  const plans = new Map<Slot, BufferPlan>();
  const lastUse = new Map<Slot, Instruction>();
  for (const slot of kept) plans.set(slot, newPlan(slot, 0, slot.byteLength));
  for (const instruction of instructions) {
    for (const slot of slotsOf(instruction)) lastUse.set(slot, instruction);
  }

  const spares = new Spares();
  for (const instruction of instructions) {
    const { kernel, outputs, inputs } = instruction;
    for (const [at, { slot, view }] of [...outputs, ...inputs].entries()) {
      let plan = plans.get(slot);
      if (isInput(slot)) {
        const [begin, end] = extentOf(view).map((at) => Math.min(at, slot.byteLength));
        plan ??= newPlan(slot, Infinity, end);
        plan.begin = Math.min(plan.begin, begin - (begin % ALIGNMENT));
        plan.end = Math.max(plan.end, end);
        plan.isWritten ||= at < outputs.length;
        if (at >= outputs.length) plan.reads.push([begin, end]);
        else if (kernel.findWritten === undefined) plan.writes.push([begin, end]);
      } else {
        plan ??= spares.take(slot.byteLength) ?? newPlan(undefined, 0, 0);
        plan.end = Math.max(plan.end, slot.byteLength);
      }
      plans.set(slot, plan);
    }
    for (const slot of slotsOf(instruction)) {
      const plan = plans.get(slot) as BufferPlan;
      if (plan.slot === undefined && lastUse.get(slot) === instruction) spares.add(plan);
    }
  }
  for (const [slot, plan] of plans) {
    if (isInput(slot)) [plan.reads, plan.writes] = [merged(plan.reads), merged(plan.writes)];
  }
  return plans;
}
