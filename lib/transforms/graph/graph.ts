// What a trace records: instructions over slots, which stand for memory that is bound at each run.

import type { Storage } from '../../core/storage.js';
import type { View } from '../../core/view.js';
import type { Fusion } from '../../primitives/support/fusion.js';
import type { Kernel } from '../../runtime/kernel.js';

/** Memory that the program allocates, or else an *input*: an argument or a captured storage. */
export interface Slot {
  readonly byteLength: number;
  readonly argument?: number;
  readonly captured?: Storage;
}

export interface Operand {
  readonly slot: Slot;
  /** Only its geometry counts. */
  readonly view: View;
}

/** A value in a fused expression: an operand, until the instruction that computes it is absorbed. */
export interface Term {
  readonly operand: Operand;
}

export interface Instruction {
  /** The public op that emitted it, for errors. */
  readonly op: string | undefined;
  readonly kernel: Kernel<never>;
  /** That of the primitive that emitted it. */
  readonly fusion: Fusion | undefined;
  readonly outputs: readonly Operand[];
  readonly inputs: readonly Operand[];
  readonly params: readonly number[];
  /** The instructions that were fused into this one. */
  readonly parts?: readonly Instruction[];
}

export function isInput(slot: Slot): boolean {
  return slot.argument !== undefined || slot.captured !== undefined;
}

export function writesInput({ outputs }: Instruction): boolean {
  return outputs.some(({ slot }) => isInput(slot));
}

export function isElementwise({ fusion }: Pick<Instruction, 'fusion'>): boolean {
  return fusion?.kind === 'elementwise' || fusion?.kind === 'copy';
}
