import { addon } from '../../core/addon.js';
import { coversStorage, sameLayout } from '../../core/extent.js';
import { viewsBehind } from '../../core/index-map.js';
import type { View } from '../../core/view.js';
import { Chain, FUSED_KERNEL, type Value } from '../../runtime/chain.js';
import {
  type Instruction,
  isElementwise,
  type Operand,
  type Slot,
  type Term,
} from '../graph/graph.js';
import { coincide } from '../graph/operands.js';

/** More streams of writes than this cost more than the reads that they save. */
const MAX_RESULTS = 6;

interface Step {
  readonly term: Term;
  readonly instruction: Instruction;
  readonly inputs: readonly Term[];
}

/** The most native steps that an instruction can take, with the casts around its kernel. */
export function nativeStepsOf(instruction: Instruction): number {
  return 2 * instruction.inputs.length + 3;
}

/** An elementwise instruction or a reduction, and the elementwise ones fused into it. */
export class Group {
  readonly #root: Instruction;
  /** Every term has this view's shape. */
  readonly #space: View;
  /** The terms that are written out or, if the root is a reduction, the one that it reads. */
  readonly #results: Term[] = [];
  /** Each comes before those that use it. */
  readonly #steps: Step[] = [];
  #leaves: Term[] = [];
  #nativeSteps = 0;

  constructor(root: Instruction) {
    this.#root = root;
    if (isElementwise(root)) {
      this.#space = root.outputs[0].view;
      this.#addResult(root);
    } else {
      this.#space = root.inputs[0].view;
      this.#results.push(this.#leafFor(root.inputs[0]));
    }
  }

  get inputs(): Operand[] {
    return this.#leaves.map((leaf) => leaf.operand);
  }

  get slots(): Slot[] {
    return this.#leaves.map((leaf) => leaf.operand.slot);
  }

  /** The recorded instructions, in the order that they run. */
  get parts(): Instruction[] {
    const parts = this.#steps.map((step) => step.instruction);
    return isElementwise(this.#root) ? parts : [...parts, this.#root];
  }

  /** Computes `producer`'s result inside the group, if that is possible and adds no work. */
  absorb(producer: Instruction, isNeededLater: boolean): boolean {
    const { slot, view: written } = producer.outputs[0];
    const [leaf, another] = this.#leaves.filter(({ operand }) => operand.slot === slot);
    const read = leaf.operand.view;
    const isRepeated = another !== undefined || read.size > written.size;
    if (isRepeated || !this.#hasRoomFor(producer)) return false;
    if (isNeededLater && !(this.#takesResults() && coversStorage(read))) return false;
    const sources = producer.inputs.map(({ view }) => view);
    const views = viewsBehind(read, written, sources);
    if (views === undefined) return false;
    this.#leaves = this.#leaves.filter((other) => other !== leaf);
    this.#addStep(leaf, producer, views);
    if (isNeededLater) this.#results.push(leaf);
    return true;
  }

  /** Computes `neighbour` too, whose result the group does not use. */
  adopt(neighbour: Instruction): boolean {
    const { slot, view } = neighbour.outputs[0];
    // Its chain should not be cut short for want of room.
    const isHalfFull =
      2 * this.#leaves.length > addon.maxOperands || 2 * this.#nativeSteps > addon.maxFusedSteps;
    if (isHalfFull || !this.#hasRoomFor(neighbour) || !this.#takesResults()) return false;
    if (!sameLayout(view, this.#space) || this.slots.includes(slot)) return false;
    this.#addResult(neighbour);
    return true;
  }

  /** Depth first, so that most steps follow the one whose result they read, still in registers. */
  encodeChain(): number[] {
    const chain = new Chain();
    const values = new Map(this.#leaves.map((leaf) => [leaf, chain.input()]));
    const steps = new Map(this.#steps.map((step) => [step.term, step]));
    const numberOf = (term: Term): Value => {
      if (!values.has(term)) {
        const { instruction, inputs } = steps.get(term) as Step;
        const { dtype } = term.operand.view;
        values.set(term, chain.step(instruction.kernel, dtype, inputs.map(numberOf)));
      }
      return values.get(term) as Value;
    };
    return chain.encode(this.#results.map(numberOf));
  }

  /** For an elementwise root. */
  toInstruction(): Instruction {
    const { inputs, parts } = this;
    const outputs = this.#results.map((term) => term.operand);
    const params = FUSED_KERNEL.encode({ chain: this.encodeChain() });
    return {
      op: this.#root.op,
      kernel: FUSED_KERNEL,
      fusion: undefined,
      outputs,
      inputs,
      params,
      parts,
    };
  }

  #takesResults(): boolean {
    return isElementwise(this.#root) && this.#results.length < MAX_RESULTS;
  }

  /** The instruction may bring new inputs, and one more result. */
  #hasRoomFor(instruction: Instruction): boolean {
    const operands = this.#results.length + this.#leaves.length + instruction.inputs.length + 1;
    const steps = this.#nativeSteps + nativeStepsOf(instruction);
    return this.#space.size > 0 && operands <= addon.maxOperands && steps <= addon.maxFusedSteps;
  }

  #addResult(instruction: Instruction): void {
    const term = { operand: instruction.outputs[0] };
    const views = instruction.inputs.map(({ view }) => view.broadcastTo(this.#space.shape));
    this.#addStep(term, instruction, views);
    this.#results.push(term);
  }

  #addStep(term: Term, instruction: Instruction, views: readonly View[]): void {
    const inputs = views.map((view, index) =>
      this.#leafFor({ slot: instruction.inputs[index].slot, view }),
    );
    this.#steps.unshift({ term, instruction, inputs });
    this.#nativeSteps += nativeStepsOf(instruction);
  }

  #leafFor(operand: Operand): Term {
    const known = this.#leaves.find((leaf) => coincide(leaf.operand, operand));
    return known ?? this.#leaves[this.#leaves.push({ operand }) - 1];
  }
}
