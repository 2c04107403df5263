// The views that bring the axes of an einsum's operand into the order that one of its steps needs.

import { range, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { diagonalView } from '../../primitives/shape/diagonal.js';
import { permuted, withNewAxes, withoutAxes } from '../../primitives/support/views.js';
import type { Label } from './subscripts.js';

/** An operand, or the result of a step. */
export interface Source {
  /** The operands are numbered first, and then the steps. */
  readonly index: number;
  readonly shape: Shape;
  /** One for each axis. */
  readonly labels: readonly Label[];
}

/** The views to take of a source, in this order. An empty list means that none is needed. */
export interface Selection {
  readonly index: number;
  /** The axes of size 1, which are removed. */
  readonly removed: readonly number[];
  /** Pairs of axes with the same label. Each pair is replaced by its diagonal, as the last axis. */
  readonly diagonals: readonly (readonly [number, number])[];
  readonly order: readonly number[];
  /** Where to add axes of size 1. */
  readonly added: readonly number[];
}

/** Plans a view with one axis for each of `wanted`, which has size 1 if the source lacks it. */
export function select({ index, shape, labels }: Source, wanted: readonly Label[]): Selection {
  const removed = range(shape.length).filter((axis) => shape[axis] === 1);
  let current = labels.filter((_, axis) => shape[axis] !== 1);
  const diagonals: [number, number][] = [];
  for (const label of wanted) {
    while (current.indexOf(label) !== current.lastIndexOf(label)) {
      const pair: [number, number] = [current.indexOf(label), current.lastIndexOf(label)];
      diagonals.push(pair);
      current = [...current.filter((_, axis) => !pair.includes(axis)), label];
    }
  }
  const axes = wanted.map((label) => current.indexOf(label));
  const order = axes.filter((axis) => axis >= 0);
  return {
    index,
    removed,
    diagonals,
    order: order.every((axis, at) => axis === at) ? [] : order,
    added: range(axes.length).filter((at) => axes[at] < 0),
  };
}

export function selected(sources: readonly View[], selection: Selection): View {
  const { index, removed, diagonals, order, added } = selection;
  let x = sources[index];
  if (removed.length > 0) x = withoutAxes(x, removed);
  for (const [rows, columns] of diagonals) x = diagonalView(x, 0, rows, columns);
  if (order.length > 0) x = permuted(x, order);
  return added.length > 0 ? withNewAxes(x, added) : x;
}
