// An elementwise pass that is the only reader of a product joins that product's epilogue, so the product
// itself is never stored.

import { addon } from '../../core/addon.js';
import { coversStorage } from '../../core/extent.js';
import { viewsBehind } from '../../core/index-map.js';
import { Chain } from '../../runtime/chain.js';
import { COPY_KERNEL } from '../../runtime/kernel.js';
import { ProductKernel } from '../../runtime/kernel-kinds.js';
import {
  type Instruction,
  isElementwise,
  isInput,
  type Operand,
  type Slot,
  writesInput,
} from '../graph/graph.js';
import { coincide } from '../graph/operands.js';
import { Group, nativeStepsOf } from './group.js';

type AnyProductKernel = ProductKernel<{ chain: readonly number[] }>;

/** No product's own chain takes more native steps than this. */
const OWN_STEPS = 48;
/** A product moves to its reader, but no further than this. That bounds the time that planning takes. */
const MAX_DISTANCE = 64;

/** The pass as a chain whose inputs have its output's shape, if it is elementwise with one result. */
function asChain(pass: Instruction): Instruction | undefined {
  if (pass.outputs.length !== 1 || pass.kernel instanceof ProductKernel) return undefined;
  if (!isElementwise(pass.parts?.at(-1) ?? pass) || writesInput(pass)) return undefined;
  return pass.parts === undefined ? new Group(pass).toInstruction() : pass;
}

function hasRoomFor(product: Instruction, { inputs, parts = [] }: Instruction): boolean {
  const steps = parts.reduce((sum, part) => sum + nativeStepsOf(part), OWN_STEPS);
  return product.inputs.length + inputs.length <= addon.maxOperands && steps <= addon.maxFusedSteps;
}

/** The two as one instruction, if strides can show the reader's operands in the product's shape. */
function joined(product: Instruction, reader: Instruction): Instruction | undefined {
  const kernel = product.kernel as AnyProductKernel;
  const [stored] = product.outputs;
  const [read, another] = reader.inputs.filter(({ slot }) => slot === stored.slot);
  const others = [...reader.outputs, ...reader.inputs.filter((input) => input !== read)];
  if (another !== undefined || !coversStorage(read.view) || !coversStorage(stored.view)) return;
  if (!hasRoomFor(product, reader) || !kernel.takesChain(stored.view)) return;
  const sources = others.map(({ view }) => view);
  const views = viewsBehind(stored.view, read.view, sources);
  if (views === undefined) return;
  const [output, ...operands] = others.map(({ slot }, at): Operand => ({ slot, view: views[at] }));

  const chain = new Chain();
  const own = [stored, ...product.inputs.slice(kernel.factorCount)].map(() => chain.input());
  const ownChain = product.params.slice(kernel.listStart);
  const finished = ownChain.length > 0 ? chain.include(ownChain, own) : own[0];
  // The result is rounded as it would have been if it were stored.
  const result = chain.step(COPY_KERNEL, stored.view.dtype, [finished]);
  const inputs = reader.inputs.map((input) => (coincide(input, read) ? result : chain.input()));
  const words = chain.encode([chain.include(reader.params, inputs)]);
  return {
    ...product,
    outputs: [output],
    inputs: [...product.inputs, ...operands],
    params: [...product.params.slice(0, kernel.listStart), ...words],
    parts: [product, ...(reader.parts as Instruction[])],
  };
}

function usersBySlot(passes: readonly Instruction[]): Map<Slot, Set<number>> {
  const users = new Map<Slot, Set<number>>();
  passes.forEach(({ outputs, inputs }, position) => {
    for (const { slot } of [...outputs, ...inputs]) {
      users.set(slot, (users.get(slot) ?? new Set()).add(position));
    }
  });
  return users;
}

/** `kept` are the slots whose values the caller needs afterwards. */
export function joinEpilogues(passes: Instruction[], kept: ReadonlySet<Slot>): Instruction[] {
  if (!passes.some(({ kernel }) => kernel instanceof ProductKernel)) return passes;
  const users = usersBySlot(passes);
  const result: (Instruction | undefined)[] = [...passes];
  // From the end, so that where two products meet in a sum, the later one takes it.
  for (let position = passes.length - 1; position >= 0; position--) {
    const product = passes[position];
    if (!(product.kernel instanceof ProductKernel)) continue;
    const { slot } = product.outputs[0];
    const [first, next, more] = users.get(slot) as Set<number>;
    const hasOneReader = first === position && next !== undefined && more === undefined;
    if (!hasOneReader || isInput(slot) || kept.has(slot) || next > position + MAX_DISTANCE)
      continue;
    // Two inputs may be the same memory, so a write to any of them counts.
    const disturbs = (pass: Instruction | undefined): boolean =>
      pass !== undefined &&
      (writesInput(pass) ||
        pass.outputs.some((output) =>
          [...product.outputs, ...product.inputs].some((operand) => operand.slot === output.slot),
        ));
    if (result.slice(position + 1, next + 1).some(disturbs)) continue;
    // A reader that has gone was a product, which has moved to its own reader.
    const reader = result[next] && asChain(result[next]);
    const both = reader && joined(product, reader);
    if (both !== undefined) [result[position], result[next]] = [undefined, both];
  }
  return result.filter((pass) => pass !== undefined);
}
