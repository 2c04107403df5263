// The three ways to define a primitive: with one new result, with several, or as a view. Each gives
// the function that ops call.

import { fail, showShape } from '../../core/errors.js';
import { canCastSameKind } from '../../core/promotion.js';
import { sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate } from '../../runtime/emit.js';
import { copyInto } from './assign.js';
import type { Fusion } from './fusion.js';
import { type Apply, type ArrayType, declare, type Primitive } from './primitive.js';
import { perform, stack } from './stack.js';

/** Whether a lowering can write to `out` itself. If not, it writes to new memory, which is copied. */
export type OutRule<A> = (
  out: View,
  type: ArrayType,
  attributes: A,
  inputs: readonly View[],
) => boolean;

export const ANY_OUT: OutRule<unknown> = () => true;
export const OUT_OF_SAME_DTYPE: OutRule<unknown> = (out, { dtype }) => out.dtype === dtype;
export const PACKED_OUT: OutRule<unknown> = (out, { dtype }) =>
  out.dtype === dtype && out.isDense();
/**
 * For a lowering that still reads its inputs after its first write. Both storages are asked, since
 * only a compiled function's argument knows that it may be any array in a later call.
 */
export const OUT_APART_FROM_INPUTS: OutRule<unknown> = ({ dtype, storage }, type, _, inputs) =>
  dtype === type.dtype &&
  !inputs.some((input) => input.storage.mayOverlap(storage) || storage.mayOverlap(input.storage));
/** For a lowering that can fail midway, or that writes before it has read all its inputs. */
export const NO_OUT: OutRule<unknown> = () => false;

export interface Definition<A> {
  readonly name: string;
  /** Only for a lowering that emits one instruction of its own. */
  readonly fusion?: Fusion | undefined;
  /** `OUT_OF_SAME_DTYPE` by default. */
  readonly writesTo?: OutRule<A> | undefined;
  result(inputs: readonly View[], attributes: A): ArrayType;
  /** Writes every element of `target`. The inputs may have any strides. */
  lower(target: View, inputs: readonly View[], attributes: A): void;
  /**
   * A quicker way to the same result, which is tried first when no transform is on. It gives
   * nothing where it does not apply.
   */
  shortcut?(inputs: readonly View[], attributes: A, out: View | undefined): View | undefined;
}

export function checkOut(out: View, { shape, dtype }: ArrayType): void {
  if (!sameShape(out.shape, shape)) {
    const shapes = `${showShape(out.shape)}, but the result has shape ${showShape(shape)}`;
    fail('ERR_ND_SHAPE', `out has shape ${shapes}`);
  }
  if (!canCastSameKind(dtype, out.dtype)) {
    fail('ERR_ND_DTYPE', `the ${dtype.name} result cannot be stored in a ${out.dtype.name} out`);
  }
}

const allocateFor = ({ shape, dtype, order }: ArrayType): View => allocate(shape, dtype, order);

function transformed<A>(
  primitive: Primitive<A>,
  inputs: readonly View[],
  attributes: A,
  out?: View,
): View[] {
  return perform({ primitive, inputs, attributes, out });
}

export function primitive<A>(definition: Definition<A>): Apply<A> {
  const { name, fusion, result, lower, shortcut, writesTo = OUT_OF_SAME_DTYPE } = definition;
  // These are kept small, so that V8 inlines the usual path into each op that calls the primitive.
  const intoNewMemory = (inputs: readonly View[], attributes: A): View => {
    const target = allocateFor(result(inputs, attributes));
    lower(target, inputs, attributes);
    return target;
  };
  const intoOut = (inputs: readonly View[], attributes: A, out: View): View => {
    const type = result(inputs, attributes);
    checkOut(out, type);
    if (!writesTo(out, type, attributes, inputs)) {
      return copyInto(out, intoNewMemory(inputs, attributes));
    }
    lower(out, inputs, attributes);
    return out;
  };
  const general: Apply<A> = (inputs, attributes, out) =>
    out === undefined ? intoNewMemory(inputs, attributes) : intoOut(inputs, attributes, out);
  const eager: Apply<A> =
    shortcut === undefined
      ? general
      : (inputs, attributes, out) =>
          shortcut(inputs, attributes, out) ?? general(inputs, attributes, out);
  const self = declare<A>({
    name,
    isView: false,
    fusion,
    results: (inputs, attributes) => [result(inputs, attributes)],
    lower: (inputs, attributes, out) => [(stack.top ? general : eager)(inputs, attributes, out)],
  });
  return (inputs, attributes, out) =>
    stack.top === undefined
      ? eager(inputs, attributes, out)
      : transformed(self, inputs, attributes, out)[0];
}

export interface DefinitionOfSeveral<A> {
  readonly name: string;
  /** None for a primitive that only checks its inputs. */
  results(inputs: readonly View[], attributes: A): readonly ArrayType[];
  lower(targets: readonly View[], inputs: readonly View[], attributes: A): void;
}

export function primitiveOfSeveral<A>(
  definition: DefinitionOfSeveral<A>,
): (inputs: readonly View[], attributes: A) => View[] {
  const { name, results, lower } = definition;
  const run = (inputs: readonly View[], attributes: A): View[] => {
    const targets = results(inputs, attributes).map(allocateFor);
    lower(targets, inputs, attributes);
    return targets;
  };
  const self = declare<A>({ name, isView: false, fusion: undefined, results, lower: run });
  return (inputs, attributes) =>
    stack.top === undefined ? run(inputs, attributes) : transformed(self, inputs, attributes);
}

export interface ViewDefinition<A> {
  readonly name: string;
  /** Only where `lower` may have to copy. Otherwise the view that it makes tells the type. */
  result?(x: View, attributes: A): ArrayType;
  lower(x: View, attributes: A): View;
}

/** A view emits no instruction: the fuser sees it in the strides of whatever reads it. */
export function viewPrimitive<A>(definition: ViewDefinition<A>): (x: View, attributes: A) => View {
  const { name, lower, result = lower } = definition;
  const self = declare<A>({
    name,
    isView: true,
    fusion: undefined,
    results: ([x], attributes) => [result(x, attributes)],
    lower: ([x], attributes) => [lower(x, attributes)],
  });
  return (x, attributes) =>
    stack.top === undefined ? lower(x, attributes) : transformed(self, [x], attributes)[0];
}
