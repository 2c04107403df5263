// A captured weight is laid out for its kernel once, and again only when it has been written.

import type { Storage } from '../../core/storage.js';
import { BufferStorage } from '../../memory/storage.js';
import { runEagerly } from '../../runtime/eager.js';
import { PreparingKernel } from '../../runtime/kernel-kinds.js';
import { type Instruction, type Operand, type Slot, writesInput } from '../graph/graph.js';
import { coincide } from '../graph/operands.js';

interface Preparation {
  readonly instruction: Instruction;
  /** Stands for the instruction's result, as an input of the program. */
  readonly slot: Slot & { readonly captured: Storage };
  /** That of the weight when it was last laid out. */
  stamp: object | undefined;
}

function preparesCapture({ kernel, inputs }: Instruction): boolean {
  // User code could change any other buffer unseen.
  return kernel instanceof PreparingKernel && inputs[0].slot.captured?.isPrivate === true;
}

export class PreparedWeights {
  /** The recorded instructions, without those that `refresh` runs. */
  readonly instructions: Instruction[] = [];
  readonly #preparations: Preparation[] = [];

  constructor(recorded: readonly Instruction[]) {
    const moved = new Map<Slot, Slot>();
    const move = ({ slot, view }: Operand): Operand => ({ slot: moved.get(slot) ?? slot, view });
    // After a write to any input, the weight may no longer be what it was at the call.
    let hasWritten = false;
    for (const instruction of recorded) {
      const { outputs, inputs } = instruction;
      hasWritten ||= writesInput(instruction);
      if (!hasWritten && preparesCapture(instruction)) {
        moved.set(outputs[0].slot, this.#preparationLike(instruction).slot);
      } else {
        const readsMoved = inputs.some(({ slot }) => moved.has(slot));
        this.instructions.push(
          readsMoved ? { ...instruction, inputs: inputs.map(move) } : instruction,
        );
      }
    }
  }

  /** Lays out the weights that have changed. It must be called before each run. */
  refresh(): void {
    for (const preparation of this.#preparations) {
      const { kernel, outputs, inputs } = preparation.instruction;
      const weight = inputs[0].slot.captured as Storage;
      weight.check();
      const stamp = weight.stamp();
      if (stamp !== undefined && stamp === preparation.stamp) continue;
      const target = outputs[0].view.over(preparation.slot.captured);
      runEagerly(kernel as PreparingKernel, [target], [inputs[0].view.over(weight)]);
      preparation.stamp = stamp;
    }
  }

  release(): void {
    for (const { slot } of this.#preparations.splice(0)) slot.captured.dispose();
  }

  /** A weight that the function uses several times is laid out once. */
  #preparationLike(instruction: Instruction): Preparation {
    const [{ view, slot }] = instruction.outputs;
    const known = this.#preparations.find(
      ({ instruction: { kernel, inputs, outputs } }) =>
        kernel === instruction.kernel &&
        coincide(inputs[0], instruction.inputs[0]) &&
        coincide({ slot, view: outputs[0].view }, { slot, view }),
    );
    if (known !== undefined) return known;
    const { byteLength } = slot;
    const captured = BufferStorage.takeFixed(byteLength);
    const preparation = { instruction, slot: { byteLength, captured }, stamp: undefined };
    this.#preparations.push(preparation);
    return preparation;
  }
}
