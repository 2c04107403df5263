// A pass, seen as rows that can be computed apart from each other.

import { extentOf } from '../../core/extent.js';
import { sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { ProductKernel } from '../../runtime/kernel-kinds.js';
import { type Instruction, isElementwise, isInput, type Operand } from '../graph/graph.js';
import { Group } from './group.js';
import { chainOf } from './trailing-reduction.js';

/** Every operand but a scalar has the rows along axis 0. */
export interface RowPass {
  readonly instruction: Instruction;
  readonly outputs: readonly Operand[];
  readonly inputs: readonly Operand[];
  /** Nothing, or the code of a reduction's kernel and then its parameters. */
  readonly reduction: readonly number[];
  /** Nothing, or the chain that is stored or reduced. */
  readonly chain: readonly number[];
}

/** The bytes from one row to the next. */
export function pitchOf({ rank, strides, dtype }: View): number {
  return rank === 0 ? 0 : strides[0] * dtype.itemSize;
}

/** The first byte of the first row, and the one after its last. */
export function extentOfRow(view: View): [begin: number, end: number] {
  return extentOf(view.rank === 0 ? view : view.slice(0, 0, 1));
}

/** The view with its first `count` axes as one, if the rows follow each other or are all the same. */
function asRows(view: View, count: number): View | undefined {
  const { shape, strides } = view;
  const axes = [...shape.keys()].filter((axis) => axis < count && shape[axis] > 1);
  const stride = strides[axes.at(-1) as number];
  if (axes.some((axis) => strides[axis] !== stride * sizeOf(shape.slice(axis + 1, count)))) {
    return undefined;
  }
  const rows = view.restride(
    [sizeOf(shape.slice(0, count)), ...shape.slice(count)],
    [stride, ...strides.slice(count)],
  );
  const [begin, end] = extentOfRow(rows);
  return stride === 0 || end - begin <= pitchOf(rows) ? rows : undefined;
}

/** With every input in the shape that the pass goes over. */
function describe(instruction: Instruction): RowPass | undefined {
  if (instruction.kernel instanceof ProductKernel) return undefined;
  const last = instruction.parts?.at(-1) ?? instruction;
  if (isElementwise(last)) {
    const isLone = last === instruction;
    const { outputs, inputs, params } = isLone ? new Group(last).toInstruction() : instruction;
    return { instruction, outputs, inputs, reduction: [], chain: params };
  }
  const { fusion, kernel, params } = last;
  if (fusion?.kind !== 'reduction' || !fusion.splitsByRows || last.inputs.length !== 1) {
    return undefined;
  }
  const { outputs, inputs } = instruction;
  const chain = last === instruction ? [] : chainOf(instruction);
  return { instruction, outputs, inputs, reduction: [kernel.code, ...params], chain };
}

/** A block's inputs are not copied before its outputs are written, and two inputs may be one array. */
function mayOverwriteItsInput({ outputs, inputs }: Instruction): boolean {
  return outputs.some(({ slot }) => isInput(slot) || inputs.some((input) => input.slot === slot));
}

/** The instruction with its leading axes as `rows` rows, if each row of its results needs no other. */
export function toRowPass(instruction: Instruction, rows: number): RowPass | undefined {
  const pass = mayOverwriteItsInput(instruction) ? undefined : describe(instruction);
  if (pass === undefined) return undefined;
  const [output, input] = [pass.outputs[0].view, pass.inputs[0].view];
  const count = rowCounts(output).indexOf(rows) + 1;
  if (count === 0 || input.size === 0 || rowCounts(input)[count - 1] !== rows) return undefined;

  const merged = [...pass.outputs, ...pass.inputs].map(({ slot, view }) => ({
    slot,
    view: asRows(view, count),
  }));
  if (!merged.every((operand): operand is Operand => operand.view !== undefined)) return undefined;
  const [outputs, inputs] = [
    merged.slice(0, pass.outputs.length),
    merged.slice(pass.outputs.length),
  ];
  return { ...pass, outputs, inputs: pass.reduction.length > 0 ? inputs : inputs.map(asScalar) };
}

/** Short runs of a chain are quickest when a repeated element has rank 0. */
function asScalar({ slot, view }: Operand): Operand {
  const isRepeated = view.strides.every((stride, axis) => stride === 0 || view.shape[axis] === 1);
  return { slot, view: isRepeated ? view.restride([], []) : view };
}

/** How many rows the view has if its first axis makes them, or its first two, and so on. */
export function rowCounts({ shape }: View): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(0, axis + 1)));
}
