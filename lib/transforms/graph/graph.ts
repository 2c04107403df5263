// What a trace records: instructions over slots, which stand for memory that is bound at each run.

import type { Storage } from '../../core/storage.js';
import type { View } from '../../core/view.js';
import type { Fusion } from '../../primitives/support/fusion.js';
import type { Kernel } from '../../runtime/kernel.js';

/** Memory that the program writes, or else reads from an argument or a captured storage. */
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

export function isElementwise({ fusion }: Pick<Instruction, 'fusion'>): boolean {
  return fusion?.kind === 'elementwise' || fusion?.kind === 'copy';
}

/** The axes longer than 1, largest stride first. */
export function axesByStride(view: View): number[] {
  return view.shape
    .map((_, axis) => axis)
    .filter((axis) => view.shape[axis] !== 1)
    .sort((a, b) => Math.abs(view.strides[b]) - Math.abs(view.strides[a]));
}

/** Whether the view holds each byte of its storage once. */
export function coversStorage(view: View): boolean {
  const isWhole = view.offset === 0 && view.size * view.dtype.itemSize === view.storage.byteLength;
  return isWhole && view.size > 0 && view.permute(axesByStride(view)).isDense();
}

/** The first byte that a view touches. */
export function lowestByteOf({ shape, strides, offset, size, dtype }: View): number {
  let lowest = offset;
  for (let axis = 0; size > 0 && axis < shape.length; axis++) {
    if (strides[axis] < 0) lowest += (shape[axis] - 1) * strides[axis] * dtype.itemSize;
  }
  return lowest;
}

/** The first byte that a view touches, and the one after its last. */
export function extentOf(view: View): [begin: number, end: number] {
  const begin = lowestByteOf(view);
  if (view.size === 0) return [begin, begin];
  let span = 1;
  for (let axis = 0; axis < view.rank; axis++) {
    span += (view.shape[axis] - 1) * Math.abs(view.strides[axis]);
  }
  return [begin, begin + span * view.dtype.itemSize];
}
