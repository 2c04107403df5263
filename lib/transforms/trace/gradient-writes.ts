// `grad` follows a write by its storage, and in a trace each argument has a storage of its own. So a
// call in which the written memory is also another input would give a wrong gradient.

import { fail } from '../../core/errors.js';
import { extentOf } from '../../core/extent.js';
import { hullOf, NO_BYTES, type Span, shifted, spansMeet } from '../../core/span.js';
import { type Instruction, isInput, type Slot } from '../graph/graph.js';
import { type Placement, placementOf } from '../program/binding.js';

const OVERLAPS =
  'an array that is written inside grad shares memory with another argument or captured array; pass a copy() of one';

function spansOfInputs(instructions: readonly Instruction[]): Map<Slot, Span> {
  const spans = new Map<Slot, Span>();
  for (const { slot, view } of instructions.flatMap((each) => [...each.inputs, ...each.outputs])) {
    if (isInput(slot) && view.size > 0)
      spans.set(slot, hullOf(spans.get(slot) ?? NO_BYTES, extentOf(view)));
  }
  return spans;
}

function locate({ storage, shift }: Placement, span: Span): [memory: object, span: Span] {
  if (storage.isPrivate) return [storage, shifted(span, shift)];
  const { bytes, byteOffset } = storage.forReading();
  return [bytes.buffer, shifted(span, shift + byteOffset)];
}

/** The inputs of a trace that were written inside `grad`. */
export class GradientWrites {
  readonly slots = new Set<Slot>();
  #spans: Map<Slot, Span> | undefined;

  /** It needs all that was recorded, since a program drops the reads that the gradient missed. */
  requireApart(instructions: readonly Instruction[], args: readonly Placement[]): void {
    if (this.slots.size === 0) return;
    this.#spans ??= spansOfInputs(instructions);
    const places = Array.from(this.#spans, ([slot, span]) => {
      const [memory, bytes] = locate(placementOf(slot, args) as Placement, span);
      return { slot, memory, bytes };
    });
    for (const { slot, memory, bytes } of places) {
      if (!this.slots.has(slot)) continue;
      const isMet = places.some(
        (other) => other.memory === memory && other.slot !== slot && spansMeet(other.bytes, bytes),
      );
      if (isMet) fail('ERR_ND_TRACE', OVERLAPS);
    }
  }
}
