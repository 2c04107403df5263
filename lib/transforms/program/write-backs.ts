// An elementwise write to an input is split in two: the instruction writes a new temporary, and a
// *write-back* later copies that to the input. Ops between the two read the temporary, so the
// updates of an optimiser fuse like any other chain. in-place.ts then removes most write-backs.

import { axesByStride } from '../../core/extent.js';
import type { Storage } from '../../core/storage.js';
import { View } from '../../core/view.js';
import { COPY_KERNEL } from '../../runtime/kernel.js';
import { type Instruction, isElementwise, isInput, type Operand } from '../graph/graph.js';
import { coincide, meet } from '../graph/operands.js';

/** Each operand is compared with every write that is waiting, so their number is bounded. */
const MAX_WAITING = 16;

/** A packed temporary for the elements of `view`, with its axes in the same order in memory. */
function temporaryFor(view: View): Operand {
  const { dtype, shape, size } = view;
  const strides = shape.map(() => 1);
  let stride = 1;
  for (const axis of axesByStride(view).reverse()) {
    strides[axis] = stride;
    stride *= shape[axis];
  }
  const slot = { byteLength: size * dtype.itemSize };
  // Of an operand's storage, only the length is ever read.
  return { slot, view: new View(slot as Storage, dtype, shape, strides, 0, true) };
}

const targetOf = (writeBack: Instruction): Operand => writeBack.outputs[0];

export class WriteBacks {
  readonly instructions: Instruction[] = [];
  /** Those of the instructions that are write-backs. */
  readonly issued = new Set<Instruction>();
  /** Oldest first. No two of their targets meet. */
  #waiting: Instruction[] = [];

  constructor(recorded: readonly Instruction[]) {
    for (const instruction of recorded) this.#add(instruction);
    this.#issue(() => true);
  }

  #add(instruction: Instruction): void {
    if (!isElementwise(instruction)) {
      // It may find a fault in its values, and eager code would have made every write before it.
      this.#issue(() => true);
      this.instructions.push(instruction);
      return;
    }
    const [output] = instruction.outputs;
    const isWrite = isInput(output.slot);
    if (isWrite && output.view.size === 0) return;
    const inputs = instruction.inputs.map((input) => this.#waitingAt(input)?.inputs[0] ?? input);
    const outputs = [isWrite ? this.#postpone(output, instruction.op) : output];
    this.instructions.push({ ...instruction, inputs, outputs });
  }

  /** The waiting write to just these elements. Any other write that meets them is issued. */
  #waitingAt(operand: Operand): Instruction | undefined {
    if (this.#waiting.length === 0 || !isInput(operand.slot)) return undefined;
    const same = this.#waiting.find((each) => coincide(targetOf(each), operand));
    if (same === undefined) this.#issue((each) => meet(targetOf(each), operand));
    return same;
  }

  /** Returns the temporary to write in place of `target`. */
  #postpone(target: Operand, op: string | undefined): Operand {
    const superseded = this.#waitingAt(target);
    this.#waiting = this.#waiting.filter((each) => each !== superseded);
    const [oldest] = this.#waiting;
    if (this.#waiting.length === MAX_WAITING) this.#issue((each) => each === oldest);
    const temporary = temporaryFor(target.view);
    const [outputs, inputs] = [[target], [temporary]];
    // With no `fusion`, it stays where it is, and no read of the input moves past it.
    this.#waiting.push({ op, kernel: COPY_KERNEL, fusion: undefined, outputs, inputs, params: [] });
    return temporary;
  }

  #issue(isDue: (writeBack: Instruction) => boolean): void {
    for (const writeBack of this.#waiting.filter(isDue)) {
      this.instructions.push(writeBack);
      this.issued.add(writeBack);
    }
    this.#waiting = this.#waiting.filter((each) => !this.issued.has(each));
  }
}
