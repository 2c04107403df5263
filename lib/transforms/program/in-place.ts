// Removes a write-back wherever the pass that computes its temporary can write to the input itself.

import { viewsBehind } from '../../core/index-map.js';
import type { Instruction, Operand, Slot } from '../graph/graph.js';
import { coincide, meet } from '../graph/operands.js';

/**
 * A pass with several results stores each as soon as it has it. So the step that computes `result`
 * must depend on every step that reads the old values, or one of those could run too late.
 */
function readsBeforeWriting(
  steps: readonly Instruction[],
  result: Slot,
  isOld: (operand: Operand) => boolean,
  isStored: (slot: Slot) => boolean,
): boolean {
  const behindResult = new Set([result]);
  for (const step of steps.toReversed()) {
    if (!behindResult.has(step.outputs[0].slot)) continue;
    for (const { slot } of step.inputs) behindResult.add(slot);
  }
  // A copy inside a pass moves nothing, so to read or store the copy is to read the old values.
  const copiesOfOld = new Set<Slot>();
  for (const step of steps) {
    if (!step.inputs.some((input) => isOld(input) || copiesOfOld.has(input.slot))) continue;
    const { slot } = step.outputs[0];
    if (!behindResult.has(slot)) return false;
    if (step.fusion?.kind === 'copy') copiesOfOld.add(slot);
  }
  return ![...copiesOfOld].some(isStored);
}

class Rewriter {
  /** A write-back that is removed leaves a hole, so that positions stay as they are. */
  readonly passes: (Instruction | undefined)[];
  /** The positions of the passes that use each slot, ascending. */
  readonly #users = new Map<Slot, number[]>();
  /** For each temporary that is gone, the part of an input that took its place. */
  readonly #homes = new Map<Slot, Operand>();

  constructor(passes: readonly Instruction[]) {
    this.passes = [...passes];
    passes.forEach(({ outputs, inputs }, position) => {
      for (const { slot } of [...outputs, ...inputs]) {
        const users = this.#users.get(slot) ?? [];
        if (users.at(-1) !== position) users.push(position);
        this.#users.set(slot, users);
      }
    });
  }

  tryToRemove(position: number): void {
    const writeBack = this.passes[position] as Instruction;
    const [[target], [temporary]] = [writeBack.outputs, writeBack.inputs];
    const users = this.#users.get(temporary.slot) as number[];
    if (!this.#isUndisturbed(target, users[0], position, users.at(-1) as number)) return;
    const moved = users.map((user) => this.#moved(user, temporary, target));
    if (moved.includes(undefined)) return;
    if (!this.#canOverwrite(users[0], moved[0] as Instruction, temporary.slot, target)) return;
    users.forEach((user, index) => {
      this.passes[user] = moved[index];
    });
    this.passes[position] = undefined;
    this.#homes.set(temporary.slot, target);
  }

  /** Whether no pass would see the new values too soon, or replace them before their last reader. */
  #isUndisturbed(target: Operand, producer: number, writeBack: number, last: number): boolean {
    const meetsTarget = (operand: Operand): boolean => meet(operand, target);
    for (let position = producer + 1; position <= last; position++) {
      const pass = this.passes[position];
      if (pass === undefined || position === writeBack) continue;
      if (pass.outputs.some(meetsTarget)) return false;
      if (position < writeBack && pass.inputs.some(meetsTarget)) return false;
    }
    return true;
  }

  /** The pass with `target` in place of `temporary`, if strides can express that. */
  #moved(position: number, temporary: Operand, target: Operand): Instruction | undefined {
    const move = (operand: Operand): Operand | undefined => {
      if (operand.slot !== temporary.slot) return operand;
      const views = viewsBehind(operand.view, temporary.view, [target.view]);
      return views && { slot: target.slot, view: views[0] };
    };
    const pass = this.passes[position] as Instruction;
    const [outputs, inputs] = [pass.outputs.map(move), pass.inputs.map(move)];
    if (outputs.includes(undefined) || inputs.includes(undefined)) return undefined;
    return { ...pass, outputs, inputs } as Instruction;
  }

  /** Whether the pass reads the target only where it is about to write, unlike a stencil. */
  #canOverwrite(position: number, moved: Instruction, temporary: Slot, target: Operand): boolean {
    const { outputs, inputs, parts } = this.passes[position] as Instruction;
    if (outputs.some((output) => meet(output, target))) return false;
    const written = moved.outputs[outputs.findIndex(({ slot }) => slot === temporary)];
    if (inputs.some((input) => meet(input, target) && !coincide(input, written))) return false;
    if (outputs.length === 1) return true;
    const isOld = (read: Operand): boolean => meet(this.#homes.get(read.slot) ?? read, target);
    const isStored = (slot: Slot): boolean =>
      this.#homes.has(slot) || outputs.some((output) => output.slot === slot);
    return parts !== undefined && readsBeforeWriting(parts, temporary, isOld, isStored);
  }
}

export function writeInPlace(
  passes: readonly Instruction[],
  writeBacks: ReadonlySet<Instruction>,
): Instruction[] {
  const rewriter = new Rewriter(passes);
  passes.forEach((pass, position) => {
    if (writeBacks.has(pass)) rewriter.tryToRemove(position);
  });
  return rewriter.passes.filter((pass) => pass !== undefined);
}
