// Takes the instructions that only lay out a captured weight out of a recording.

import type { Storage } from '../../core/storage.js';
import { PreparingKernel } from '../../runtime/kernel-kinds.js';
import { type Instruction, type Operand, type Slot, writesInput } from '../graph/graph.js';
import { Preparation } from './preparation.js';

function preparesCapture({ kernel, inputs }: Instruction): boolean {
  // User code could change any other buffer unseen.
  return kernel instanceof PreparingKernel && inputs[0].slot.captured?.isPrivate === true;
}

export class PreparedWeights {
  /** The recorded instructions, without those that `refresh` runs. */
  readonly instructions: Instruction[] = [];
  /** The input of the program that stands for each result. */
  readonly #slots = new Map<Preparation, Slot>();

  constructor(recorded: readonly Instruction[]) {
    try {
      this.#sort(recorded);
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** Lays out the weights that have changed. It must be called before each run. */
  refresh(): void {
    for (const preparation of this.#slots.keys()) preparation.refresh();
  }

  release(): void {
    for (const preparation of this.#slots.keys()) preparation.release();
    this.#slots.clear();
  }

  #sort(recorded: readonly Instruction[]): void {
    const moved = new Map<Slot, Slot>();
    const move = ({ slot, view }: Operand): Operand => ({ slot: moved.get(slot) ?? slot, view });
    // A weight that the function updates, as a step of training does, is new at every call.
    const updated = new Set(recorded.flatMap(({ outputs }) => outputs.map(({ slot }) => slot)));
    // After a write to any input, the weight may no longer be what it was at the call.
    let hasWritten = false;
    for (const instruction of recorded) {
      const { outputs, inputs } = instruction;
      hasWritten ||= writesInput(instruction);
      if (!hasWritten && preparesCapture(instruction) && !updated.has(inputs[0].slot)) {
        moved.set(outputs[0].slot, this.#slotFor(instruction));
      } else {
        const readsMoved = inputs.some(({ slot }) => moved.has(slot));
        this.instructions.push(
          readsMoved ? { ...instruction, inputs: inputs.map(move) } : instruction,
        );
      }
    }
  }

  #slotFor({ kernel, outputs: [output], inputs: [input] }: Instruction): Slot {
    const weight = input.view.over(input.slot.captured as Storage);
    const preparation = Preparation.claim(kernel as PreparingKernel, weight, output.view);
    const known = this.#slots.get(preparation);
    if (known !== undefined) preparation.release();
    const captured = preparation.result.storage;
    const slot = known ?? { byteLength: captured.byteLength, captured };
    this.#slots.set(preparation, slot);
    return slot;
  }
}
