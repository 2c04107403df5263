// Reads einsum's subscripts.

import { fail, show, showShape } from '../../core/errors.js';
import { checkRank, range, type Shape } from '../../core/shape.js';

/** A letter; or for an axis under an ellipsis, '...' and its distance from the last of those. */
export type Label = string;

export interface Subscripts {
  /** A label for each axis of each operand. */
  readonly inputs: readonly (readonly Label[])[];
  readonly output: readonly Label[];
  /** Sizes of 1 are broadcast to these. */
  readonly sizes: ReadonlyMap<Label, number>;
}

const TERM = /^([a-zA-Z]*)(?:(\.\.\.)([a-zA-Z]*))?$/;

function splitTerm(term: string): [before: Label[], hasEllipsis: boolean, after: Label[]] {
  const [, before, ellipsis, after = ''] =
    TERM.exec(term) ?? fail('ERR_ND_VALUE', `${show(term)} must be letters, and one '...' at most`);
  return [[...before], ellipsis !== undefined, [...after]];
}

const ellipsisLabels = (count: number): Label[] => range(count).map((at) => `...${count - at}`);

function inputLabels(term: string, shape: Shape): Label[] {
  const [before, hasEllipsis, after] = splitTerm(term);
  const unnamed = shape.length - before.length - after.length;
  if (unnamed < 0 || (unnamed > 0 && !hasEllipsis)) {
    fail('ERR_ND_SHAPE', `${show(term)} does not fit shape ${showShape(shape)}`);
  }
  return [...before, ...ellipsisLabels(unnamed), ...after];
}

function sizesOf(inputs: readonly Label[][], shapes: readonly Shape[]): Map<Label, number> {
  const sizes = new Map<Label, number>();
  inputs.forEach((labels, operand) => {
    const shape = shapes[operand];
    labels.forEach((label, axis) => {
      const [size, first, known] = [
        shape[axis],
        shape[labels.indexOf(label)],
        sizes.get(label) ?? 1,
      ];
      if (size !== first || (size !== known && size !== 1 && known !== 1)) {
        const name = label.length > 1 ? "an axis under '...'" : show(label);
        const other = size === first ? known : first;
        fail('ERR_ND_SHAPE', `${name} has size ${other}, but ${size} in operand ${operand}`);
      }
      sizes.set(label, size === 1 ? known : size);
    });
  });
  return sizes;
}

function outputLabels(term: string | undefined, all: readonly Label[]): Label[] {
  const unnamed = ellipsisLabels(new Set(all.filter((label) => label.length > 1)).size);
  if (term === undefined) {
    const isOnce = (label: Label): boolean => all.indexOf(label) === all.lastIndexOf(label);
    return [...unnamed, ...all.filter((label) => label.length === 1 && isOnce(label)).sort()];
  }
  const [before, hasEllipsis, after] = splitTerm(term);
  if (unnamed.length > 0 && !hasEllipsis) {
    fail('ERR_ND_VALUE', `the output ${show(term)} needs '...' for the axes that have no letter`);
  }
  const labels = [...before, ...unnamed, ...after];
  labels.forEach((label, axis) => {
    if (!all.includes(label)) fail('ERR_ND_VALUE', `the output's ${show(label)} is in no operand`);
    if (labels.indexOf(label) !== axis) fail('ERR_ND_VALUE', `the output repeats ${show(label)}`);
  });
  return labels;
}

export function readSubscripts(text: unknown, shapes: readonly Shape[]): Subscripts {
  if (typeof text !== 'string') {
    fail('ERR_ND_ARGUMENT', `expected subscripts such as 'ij,jk->ik', got ${show(text)}`);
  }
  const [left, right, surplus] = text.replaceAll(' ', '').split('->');
  if (surplus !== undefined) fail('ERR_ND_VALUE', `${show(text)} has more than one '->'`);
  const terms = left.split(',');
  if (terms.length !== shapes.length) {
    fail('ERR_ND_ARGUMENT', `${show(text)} takes ${terms.length} operands, got ${shapes.length}`);
  }
  const inputs = terms.map((term, operand) => inputLabels(term, shapes[operand]));
  const output = outputLabels(right, inputs.flat());
  checkRank(output.length);
  return { inputs, output, sizes: sizesOf(inputs, shapes) };
}
