// The steps of an einsum, which depend only on its subscripts and its operands' shapes and strides.

import { checkRank, denseStrides, range, type Shape, sameShape, sizeOf } from '../../core/shape.js';
import { type Selection, type Source, select } from './einsum-selection.js';
import { type Label, readSubscripts, type Subscripts } from './subscripts.js';

interface Geometry {
  readonly shape: Shape;
  readonly strides: Shape;
}

export type Step =
  | { readonly kind: 'sum'; readonly a: Selection; readonly axes: readonly number[] }
  | {
      /** With no summed axes, an elementwise product. */
      readonly kind: 'product';
      readonly a: Selection;
      readonly b: Selection;
      readonly batchRank: number;
      readonly summedRank: number;
    };

export interface Plan {
  readonly text: unknown;
  readonly operands: readonly Geometry[];
  readonly shape: Shape;
  readonly steps: readonly Step[];
  /** None if an operand is empty, which makes every sum 0. */
  readonly result: Selection | undefined;
}

/**
 * An operand or a partial result, with a different label on each axis and none of size 1. Its
 * strides only guide the order of the axes, so a plan is right for operands of any layout.
 */
interface Term extends Geometry {
  readonly source: Source;
  readonly labels: readonly Label[];
}

function toTerm({ shape, strides }: Geometry, index: number, all: readonly Label[]): Term {
  const labels = [...new Set(all.filter((_, axis) => shape[axis] !== 1))];
  // A repeated label walks along a diagonal.
  const strideOf = (label: Label): number =>
    all.reduce((total, each, axis) => total + (each === label ? strides[axis] : 0), 0);
  return {
    source: { index, shape, labels: all },
    shape: labels.map((label) => shape[all.indexOf(label)]),
    strides: labels.map(strideOf),
    labels,
  };
}

/** Puts the outermost first. In that order, axes are likeliest to merge without a copy. */
function inMemoryOrder({ strides, labels }: Term, some: readonly Label[]): Label[] {
  const distance = (label: Label): number => Math.abs(strides[labels.indexOf(label)]);
  return some.toSorted((a, b) => distance(b) - distance(a));
}

/** The terms that are left, which become one as pairs of them are contracted. */
class Network {
  readonly #subscripts: Subscripts;
  readonly #steps: Step[];
  #terms: Term[];

  /** The steps are added to `steps`. */
  constructor(operands: readonly Geometry[], subscripts: Subscripts, steps: Step[]) {
    this.#subscripts = subscripts;
    this.#steps = steps;
    this.#terms = operands.map((each, index) => toTerm(each, index, subscripts.inputs[index]));
  }

  reduce(): Selection {
    this.#terms = this.#terms.map((term) => this.#sumAlone(term));
    while (this.#terms.length > 1) {
      const [a, b] = this.#cheapestPair();
      const product = this.#contract(a, b);
      this.#terms = [...this.#terms.filter((term) => term !== a && term !== b), product];
    }
    return select(this.#terms[0].source, this.#subscripts.output);
  }

  /** The labels of `some` that the output or another term needs. */
  #kept(...some: Term[]): Label[] {
    const isNeeded = (label: Label): boolean =>
      this.#subscripts.output.includes(label) ||
      this.#terms.some((term) => !some.includes(term) && term.labels.includes(label));
    return [...new Set(some.flatMap((term) => term.labels))].filter(isNeeded);
  }

  #shapeOf(labels: readonly Label[]): Shape {
    return labels.map((label) => this.#subscripts.sizes.get(label) as number);
  }

  #resultOf(step: Step, labels: readonly Label[]): Term {
    const index = this.#subscripts.inputs.length + this.#steps.push(step) - 1;
    const shape = this.#shapeOf(labels);
    return toTerm({ shape, strides: denseStrides(shape) }, index, labels);
  }

  #sumAlone(term: Term): Term {
    const labels = this.#kept(term);
    const axes = range(term.labels.length).filter((axis) => !labels.includes(term.labels[axis]));
    if (axes.length === 0) return term;
    return this.#resultOf({ kind: 'sum', a: select(term.source, term.labels), axes }, labels);
  }

  /** It prefers a pair that shares an axis, then one that frees most memory, then the least work. */
  #cheapestPair(): Term[] {
    if (this.#terms.length === 2) return this.#terms;
    const pairs = this.#terms.flatMap((a, index) =>
      this.#terms.slice(index + 1).map((b) => ({
        terms: [a, b],
        isOuter: Number(!a.labels.some((label) => b.labels.includes(label))),
        growth: sizeOf(this.#shapeOf(this.#kept(a, b))) - sizeOf(a.shape) - sizeOf(b.shape),
        work: sizeOf(this.#shapeOf([...new Set([...a.labels, ...b.labels])])),
      })),
    );
    pairs.sort((p, q) => p.isOuter - q.isOuter || p.growth - q.growth || p.work - q.work);
    return pairs[0].terms;
  }

  #contract(first: Term, second: Term): Term {
    const { output } = this.#subscripts;
    const place = (label: Label): number =>
      output.includes(label) ? output.indexOf(label) : output.length;
    const kept = this.#kept(first, second).sort((p, q) => place(p) - place(q));
    checkRank(kept.length);
    const isShared = (label: Label): boolean =>
      first.labels.includes(label) && second.labels.includes(label);
    const batch = kept.filter(isShared);
    const summed = inMemoryOrder(
      sizeOf(first.shape) >= sizeOf(second.shape) ? first : second,
      first.labels.filter((label) => !kept.includes(label)),
    );
    const [batchRank, summedRank] = [batch.length, summed.length];
    const product = (a: Selection, b: Selection, labels: readonly Label[]): Term =>
      this.#resultOf({ kind: 'product', a, b, batchRank, summedRank }, labels);
    if (summedRank === 0) {
      return product(select(first.source, kept), select(second.source, kept), kept);
    }

    // The term whose axes come first in the output supplies the rows, which spares a transpose.
    const free = kept.filter((label) => !isShared(label));
    const [a, b] = second.labels.includes(free[0]) ? [second, first] : [first, second];
    const freeOf = (term: Term): Label[] =>
      inMemoryOrder(
        term,
        free.filter((label) => term.labels.includes(label)),
      );
    const [rows, columns] = [freeOf(a), freeOf(b)];
    return product(
      select(a.source, [...batch, ...rows, ...summed]),
      select(b.source, [...batch, ...summed, ...columns]),
      [...batch, ...rows, ...columns],
    );
  }
}

function makePlan(text: unknown, operands: readonly Geometry[]): Plan {
  const shapes = operands.map(({ shape }) => shape);
  const subscripts = readSubscripts(text, shapes);
  const steps: Step[] = [];
  const isEmpty = shapes.some((shape) => shape.includes(0));
  return {
    text,
    operands,
    shape: subscripts.output.map((label) => subscripts.sizes.get(label) as number),
    steps,
    result: isEmpty ? undefined : new Network(operands, subscripts, steps).reduce(),
  };
}

const MAX_PLANS = 32;
/** The newest first. Planning takes several times as long as a small einsum. */
const plans: Plan[] = [];

export function planFor(text: unknown, operands: readonly Geometry[]): Plan {
  const isSame = ({ shape, strides }: Geometry, index: number): boolean =>
    sameShape(shape, operands[index].shape) && sameShape(strides, operands[index].strides);
  for (const plan of plans) {
    if (plan.text !== text || plan.operands.length !== operands.length) continue;
    if (plan.operands.every(isSame)) return plan;
  }
  // Keeping the views themselves would keep their storage alive.
  const plan = makePlan(
    text,
    operands.map(({ shape, strides }) => ({ shape, strides })),
  );
  if (plans.unshift(plan) > MAX_PLANS) plans.pop();
  return plan;
}
