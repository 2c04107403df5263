import type { Fault } from '../../../types/addon.js';
import { type ErrorCode, errorIn } from '../../core/errors.js';
import { checkByteLength } from '../../memory/buffer.js';
import { encodeHeader, encodeOperand, HEADER_WORDS, operandWords } from '../../runtime/encoder.js';
import { callUser, namingErrors } from '../../runtime/op.js';
import { joinByRows } from '../fusion/by-rows.js';
import { joinEpilogues } from '../fusion/epilogues.js';
import { type Instruction, type Slot, writesInput } from '../graph/graph.js';
import { type BufferPlan, planBuffers } from './buffers.js';
import { planForSeparateInputs } from './passes.js';

/** After fusion, since a temporary that is never stored may have any size. */
function checkSizes({ op = 'stridewise', outputs }: Instruction): void {
  for (const { slot } of outputs)
    callUser(() => namingErrors(op, () => checkByteLength(slot.byteLength)));
}

/** A recording, fused and encoded, that can run any number of times. */
export class Program {
  readonly instructions: readonly Instruction[];
  readonly buffers: readonly BufferPlan[];
  /** The inputs that it changes. */
  readonly written: readonly BufferPlan[];
  /** The positions of the instructions that write to an input at places that depend on values. */
  readonly indexedWrites: readonly number[];
  readonly words: ArrayBuffer;
  /** Where each instruction starts in `words`, and where the last one ends. */
  readonly #starts = [0];
  readonly #indices = new Map<Slot, number>();

  /** `kept` are the slots that hold its results. */
  constructor(
    recorded: readonly Instruction[],
    kept: ReadonlySet<Slot>,
    toPasses = planForSeparateInputs,
  ) {
    this.instructions = joinByRows(joinEpilogues(toPasses(recorded, kept), kept), kept);
    this.instructions.forEach(checkSizes);
    const plans = planBuffers(this.instructions, kept);
    const indices = new Map([...new Set(plans.values())].map((plan, index) => [plan, index]));
    this.buffers = [...indices.keys()];
    this.written = this.buffers.filter((plan) => plan.isWritten);
    this.indexedWrites = this.instructions.flatMap((instruction, position) =>
      instruction.kernel.findWritten && writesInput(instruction) ? position : [],
    );
    for (const [slot, plan] of plans) this.#indices.set(slot, indices.get(plan) as number);
    this.words = this.#encode();
  }

  bufferIndexOf(slot: Slot): number {
    return this.#indices.get(slot) as number;
  }

  /** The instructions from position `first` up to `end`, as a program of their own. */
  wordsOf(first: number, end: number): ArrayBuffer {
    if (end - first === this.instructions.length) return this.words;
    return this.words.slice(this.#starts[first], this.#starts[end]);
  }

  /** The error that the instruction at fault would have thrown eagerly. The run began at `first`. */
  errorFor(fault: Fault, first: number): Error {
    const op = this.instructions[first + fault.instruction]?.op;
    return errorIn(op, fault.code as ErrorCode, fault.detail);
  }

  #encode(): ArrayBuffer {
    let length = 0;
    for (const { outputs, inputs, params } of this.instructions) {
      length += HEADER_WORDS + params.length;
      for (const { view } of [...outputs, ...inputs]) length += operandWords(view);
      this.#starts.push(length * Float64Array.BYTES_PER_ELEMENT);
    }
    const buffer = new ArrayBuffer(length * Float64Array.BYTES_PER_ELEMENT);
    const words = new Float64Array(buffer);
    let at = 0;
    for (const { kernel, outputs, inputs, params } of this.instructions) {
      at = encodeHeader(words, at, kernel.code, outputs.length, inputs.length, params.length);
      words.set(params, at);
      at += params.length;
      for (const { slot, view } of [...outputs, ...inputs]) {
        const index = this.bufferIndexOf(slot);
        at = encodeOperand(words, at, view, index, -this.buffers[index].begin);
      }
    }
    return buffer;
  }
}
