// The steps of an einsum, which depend only on its subscripts and its operands' shapes and strides.

import { checkRank, denseStrides, range, type Shape, sameShape, sizeOf } from '../../core/shape.js';
import { type Label, readSubscripts, type Subscripts } from './subscripts.js';

interface Geometry {
  readonly shape: Shape;
  readonly strides: Shape;
}

/** A view of an operand or, counting on from those, of a step's packed result. */
export interface Selection extends Geometry {
  readonly source: number;
}

export type Step =
  | { readonly kind: 'sum'; readonly a: Selection; readonly axes: readonly number[] }
  | {
      /** With no summed axes, an elementwise product. */
      readonly kind: 'product';
      readonly a: Selection;
      readonly b: Selection;
      readonly shape: Shape;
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

/** An operand or a partial result, with a different label on each axis and none of size 1. */
interface Term extends Selection {
  readonly labels: readonly Label[];
}

/** The axes with these labels; a label that is repeated gives a diagonal, and one absent size 1. */
function select({ source, shape, strides, labels }: Term, wanted: readonly Label[]): Term {
  const strideOf = (label: Label): number =>
    labels.reduce((total, each, axis) => total + (each === label ? strides[axis] : 0), 0);
  return {
    source,
    shape: wanted.map((label) => shape[labels.indexOf(label)] ?? 1),
    strides: wanted.map(strideOf),
    labels: wanted,
  };
}

function toTerm({ shape, strides }: Geometry, source: number, labels: readonly Label[]): Term {
  const distinct = new Set(labels.filter((_, axis) => shape[axis] !== 1));
  return select({ source, shape, strides, labels }, [...distinct]);
}

/** Outermost first, the order in which axes are likeliest to merge without a copy. */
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
    return select(this.#terms[0], this.#subscripts.output);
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
    const source = this.#subscripts.inputs.length + this.#steps.push(step) - 1;
    const shape = this.#shapeOf(labels);
    return { source, shape, strides: denseStrides(shape), labels };
  }

  #sumAlone(term: Term): Term {
    const labels = this.#kept(term);
    const axes = range(term.labels.length).filter((axis) => !labels.includes(term.labels[axis]));
    return axes.length === 0 ? term : this.#resultOf({ kind: 'sum', a: term, axes }, labels);
  }

  /** Greedily: a pair that shares an axis, then that frees most memory, then that is least work. */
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
    const product = (a: Term, b: Term, labels: readonly Label[]): Term => {
      const [shape, batchRank, summedRank] = [this.#shapeOf(labels), batch.length, summed.length];
      return this.#resultOf({ kind: 'product', a, b, shape, batchRank, summedRank }, labels);
    };
    if (summed.length === 0) return product(select(first, kept), select(second, kept), kept);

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
      select(a, [...batch, ...rows, ...summed]),
      select(b, [...batch, ...summed, ...columns]),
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
