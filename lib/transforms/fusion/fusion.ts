// Merges elementwise instructions into passes, from the program's end backwards. An instruction
// only ever moves later, to the position of the pass that takes it.

import { coversStorage } from '../../core/extent.js';
import { type Instruction, isElementwise, type Slot } from '../graph/graph.js';
import { Group } from './group.js';
import { recomputeAcrossReductions } from './recompute.js';
import { fuseReduction, takesChain } from './trailing-reduction.js';

interface Uses {
  /** Positions in the program, ascending. */
  readonly writers: number[];
  /** How many of the writers are not after the pass being built. */
  earlierWriters: number;
  /** The reads by instructions that are in no pass yet. */
  unplacedReads: number;
  /** The position of the last pass that reads it. */
  lastPass: number;
}

/** Only elementwise instructions are dropped: the others may have a fault to report. */
function withoutUnused(recorded: readonly Instruction[], kept: ReadonlySet<Slot>): Instruction[] {
  const needed = new Set(kept);
  const used: Instruction[] = [];
  for (const instruction of recorded.toReversed()) {
    const { outputs, inputs } = instruction;
    if (isElementwise(instruction) && !needed.has(outputs[0].slot)) continue;
    // An op may update its output, and so need what was there.
    for (const { slot } of [...outputs, ...inputs]) needed.add(slot);
    used.push(instruction);
  }
  return used.reverse();
}

class Fuser {
  readonly #instructions: readonly Instruction[];
  readonly #kept: ReadonlySet<Slot>;
  readonly #uses = new Map<Slot, Uses>();
  readonly #isPlaced: boolean[];
  /** The position of the pass being built. */
  #end = 0;

  constructor(instructions: readonly Instruction[], kept: ReadonlySet<Slot>) {
    this.#instructions = instructions;
    this.#kept = kept;
    this.#isPlaced = instructions.map(() => false);
    instructions.forEach(({ inputs, outputs }, position) => {
      for (const { slot } of inputs) this.#usesOf(slot).unplacedReads++;
      for (const { slot } of outputs) {
        const uses = this.#usesOf(slot);
        uses.earlierWriters = uses.writers.push(position);
      }
    });
  }

  passes(): Instruction[] {
    const passes: Instruction[] = [];
    for (this.#end = this.#instructions.length - 1; this.#end >= 0; this.#end--) {
      if (!this.#isPlaced[this.#end]) passes.push(this.#buildPass());
    }
    return passes.reverse();
  }

  #buildPass(): Instruction {
    const root = this.#instructions[this.#end];
    this.#place(this.#end);
    if (!isElementwise(root) && !takesChain(root)) return root;
    const group = new Group(root);
    const absorb = (slot: Slot): boolean => this.#absorbProducer(group, slot);
    while (group.slots.some(absorb) || this.#adoptNeighbour(group));
    if (group.parts.length === 1) return root;
    return isElementwise(root) ? group.toInstruction() : fuseReduction(root, group);
  }

  #absorbProducer(group: Group, slot: Slot): boolean {
    const { writers, lastPass } = this.#usesOf(slot);
    if (writers.length === 0 || !this.#canMove(writers[0])) return false;
    const isNeededLater = this.#kept.has(slot) || lastPass > this.#end;
    return group.absorb(this.#instructions[writers[0]], isNeededLater) && this.#place(writers[0]);
  }

  /** Chains that end side by side share a pass, and with it whatever they both read. */
  #adoptNeighbour(group: Group): boolean {
    const position = this.#isPlaced.lastIndexOf(false, this.#end);
    if (position < 0 || !this.#canMove(position)) return false;
    return group.adopt(this.#instructions[position]) && this.#place(position);
  }

  /** Whether the instruction gives every reader the same values if it runs in this pass. */
  #canMove(position: number): boolean {
    const instruction = this.#instructions[position];
    const { inputs, outputs } = instruction;
    if (this.#isPlaced[position] || !isElementwise(instruction)) return false;
    const { writers, unplacedReads } = this.#usesOf(outputs[0].slot);
    if (writers.length > 1 || unplacedReads > 0 || !coversStorage(outputs[0].view)) return false;
    return inputs.every(({ slot }) => this.#lastWriter(slot) < position);
  }

  /** Up to and including this pass. */
  #lastWriter(slot: Slot): number {
    const uses = this.#usesOf(slot);
    while (uses.earlierWriters > 0 && uses.writers[uses.earlierWriters - 1] > this.#end) {
      uses.earlierWriters--;
    }
    return uses.earlierWriters === 0 ? -1 : uses.writers[uses.earlierWriters - 1];
  }

  #place(position: number): true {
    this.#isPlaced[position] = true;
    for (const { slot } of this.#instructions[position].inputs) {
      const uses = this.#usesOf(slot);
      uses.unplacedReads--;
      uses.lastPass = Math.max(uses.lastPass, this.#end);
    }
    return true;
  }

  #usesOf(slot: Slot): Uses {
    let uses = this.#uses.get(slot);
    if (uses === undefined) {
      uses = { writers: [], earlierWriters: 0, unplacedReads: 0, lastPass: -1 };
      this.#uses.set(slot, uses);
    }
    return uses;
  }
}

/** `kept` are the slots whose values the caller needs afterwards. */
export function fuse(recorded: readonly Instruction[], kept: ReadonlySet<Slot>): Instruction[] {
  const instructions = recomputeAcrossReductions(withoutUnused(recorded, kept), kept);
  return new Fuser(instructions, kept).passes();
}
