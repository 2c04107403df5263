import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { promoteAll } from '../../core/promotion.js';
import { isScalar } from '../../core/scalar.js';
import { checkRank, range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { isPlainObject, wrap } from '../../memory/scope.js';
import { allocate } from '../../runtime/emit.js';
import { op } from '../../runtime/op.js';
import { readOptions } from '../arguments.js';
import { scalarView, toView } from '../convert.js';
import { copyInto, densify } from '../copy.js';
import { ELEMENTWISE_OPTIONS, type ElementwiseOptions, requestedDType } from '../elementwise.js';
import { resultOf, targetFor } from '../output.js';
import { widenHalf } from '../reductions/accumulator.js';
import { sum } from '../reductions/totals.js';
import { any } from '../reductions/truth.js';
import { contractedShape, contractInto, multiplyElementsInto } from './contract.js';
import { type Label, readSubscripts, type Subscripts } from './subscripts.js';

const MAX_OPERANDS = 64;

/** An operand or a partial result, with a different label on each axis and none of size 1. */
interface Term {
  readonly view: View;
  readonly labels: readonly Label[];
}

/** The axes with these labels; a label that is repeated gives a diagonal, and one absent size 1. */
function select({ view, labels }: Term, wanted: readonly Label[]): View {
  const strideOf = (label: Label): number =>
    labels.reduce((total, each, axis) => total + (each === label ? view.strides[axis] : 0), 0);
  return view.restride(
    wanted.map((label) => view.shape[labels.indexOf(label)] ?? 1),
    wanted.map(strideOf),
  );
}

function toTerm(view: View, labels: readonly Label[]): Term {
  const distinct = [...new Set(labels.filter((_, axis) => view.shape[axis] !== 1))];
  return { view: select({ view, labels }, distinct), labels: distinct };
}

/** Outermost first, the order in which axes are likeliest to merge without a copy. */
function inMemoryOrder({ view, labels }: Term, some: readonly Label[]): Label[] {
  const distance = (label: Label): number => Math.abs(view.strides[labels.indexOf(label)]);
  return some.toSorted((a, b) => distance(b) - distance(a));
}

/** The terms that are left, which become one as pairs of them are contracted. */
class Network {
  readonly #subscripts: Subscripts;
  readonly #dtype: DTypeInfo;
  #terms: Term[];

  constructor(views: readonly View[], subscripts: Subscripts, dtype: DTypeInfo) {
    this.#subscripts = subscripts;
    this.#dtype = dtype;
    this.#terms = views.map((view, index) => toTerm(view, subscripts.inputs[index]));
  }

  evaluate(): View {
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

  #sizeOf(labels: Iterable<Label>): number {
    let size = 1;
    for (const label of labels) size *= this.#subscripts.sizes.get(label) as number;
    return size;
  }

  #sumAlone(term: Term): Term {
    const labels = this.#kept(term);
    const axis = range(term.view.rank).filter((each) => !labels.includes(term.labels[each]));
    if (axis.length === 0) return term;
    const [x, dtype] = [wrap(term.view), this.#dtype.name];
    return { view: viewOf(dtype === 'bool' ? any(x, axis) : sum(x, { axis, dtype })), labels };
  }

  /** Greedily: a pair that shares an axis, then that frees most memory, then that is least work. */
  #cheapestPair(): Term[] {
    if (this.#terms.length === 2) return this.#terms;
    const pairs = this.#terms.flatMap((a, index) =>
      this.#terms.slice(index + 1).map((b) => ({
        terms: [a, b],
        isOuter: Number(!a.labels.some((label) => b.labels.includes(label))),
        growth: this.#sizeOf(this.#kept(a, b)) - a.view.size - b.view.size,
        work: this.#sizeOf(new Set([...a.labels, ...b.labels])),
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
    const summed = inMemoryOrder(
      first.view.size >= second.view.size ? first : second,
      first.labels.filter((label) => !kept.includes(label)),
    );
    if (summed.length === 0) {
      const shape = kept.map((label) => this.#sizeOf([label]));
      const [a, b] = [select(first, kept), select(second, kept)];
      const view = multiplyElementsInto(allocate(shape, this.#dtype), this.#dtype, a, b);
      return { view, labels: kept };
    }

    // The term whose axes come first in the output supplies the rows, which spares a transpose.
    const free = kept.filter((label) => !isShared(label));
    const [a, b] = second.labels.includes(free[0]) ? [second, first] : [first, second];
    const freeOf = (term: Term): Label[] =>
      inMemoryOrder(
        term,
        free.filter((label) => term.labels.includes(label)),
      );
    const [batch, rows, columns] = [kept.filter(isShared), freeOf(a), freeOf(b)];
    const contraction = {
      a: select(a, [...batch, ...rows, ...summed]),
      b: select(b, [...batch, ...summed, ...columns]),
      batchRank: batch.length,
      summedRank: summed.length,
    };
    const view = contractInto(allocate(contractedShape(contraction), this.#dtype), contraction);
    return { view, labels: [...batch, ...rows, ...columns] };
  }
}

type Integral<D extends DType> = Exclude<D, `${string}float${string}` | `complex${string}`>;

/** Floats go first, since int8 with uint8 is int16 but float16 holds both. */
type PromoteAll<Xs, Floats extends DType = 'bool', Rest extends unknown[] = []> = Xs extends [
  infer First,
  ...infer Others,
]
  ? [Integral<DTypeOf<First>>] extends [never]
    ? PromoteAll<Others, Promote<Floats, DTypeOf<First>>, Rest>
    : PromoteAll<Others, Floats, [...Rest, First]>
  : Xs extends []
    ? Fold<Rest, Floats>
    : DType;

type Fold<Xs, D extends DType> = Xs extends [infer First, ...infer Others]
  ? Fold<Others, Promote<D, DTypeOf<First>>>
  : D;

export interface Einsum {
  <Xs extends ArrayLike[]>(subscripts: string, ...operands: Xs): NDArray<PromoteAll<Xs>>;
  <Xs extends ArrayLike[], T extends DType = PromoteAll<Xs>, O extends DType = T>(
    subscripts: string,
    ...operandsAndOptions: [...Xs, ElementwiseOptions<O, T>]
  ): NDArray<NoInfer<O>>;
}

/**
 * Einstein summation, as NumPy spells it. It contracts a pair at a time through `matmul`, in an
 * order that keeps the partial results small. The result is never a view.
 * @example nd.einsum('ij,j->i', [[1, 2], [3, 4]], [1, 1]) // => [3, 7]
 * nd.einsum('...ii', [[[1, 2], [3, 4]]]) // => [5]
 */
export const einsum = op(
  'einsum',
  (text: unknown, ...rest: unknown[]): NDArray => {
    const last = rest.at(-1);
    const hasOptions = last === undefined || (isPlainObject(last) && !isScalar(last));
    const options = hasOptions ? (rest.pop() as ElementwiseOptions | undefined) : undefined;
    const { out, dtype: requested } = readOptions(options, ELEMENTWISE_OPTIONS);
    if (rest.length > MAX_OPERANDS) {
      fail('ERR_ND_ARGUMENT', `takes up to ${MAX_OPERANDS} operands, got ${rest.length}`);
    }
    const views = rest.map((operand) => toView(operand));
    const subscripts = readSubscripts(
      text,
      views.map((view) => view.shape),
    );
    const dtype =
      requested === undefined
        ? promoteAll(views.map((view) => view.dtype))
        : requestedDType(requested, views);
    const shape = subscripts.output.map((label) => subscripts.sizes.get(label) as number);
    const target = out === undefined ? undefined : targetFor(out, shape, dtype);

    const result = views.some((view) => view.size === 0)
      ? copyInto(allocate(shape, dtype), scalarView(0, dtype))
      : new Network(views, subscripts, widenHalf(dtype)).evaluate();
    const isOwn = views.every((view) => view.storage !== result.storage);
    if (target !== undefined) {
      const isRounded = result.dtype === dtype || target.dtype === dtype;
      return resultOf(out, copyInto(target, isRounded ? result : densify(result, dtype)));
    }
    const packed = isOwn ? densify(result, dtype) : copyInto(allocate(shape, dtype), result);
    return wrap(packed.reshape(shape) as View);
  },
  Infinity,
) as Einsum;
