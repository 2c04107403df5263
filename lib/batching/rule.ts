// A batching rule does a call of a primitive for all the items of a batch at once.

import { padShape, type Shape } from '../core/shape.js';
import type { View } from '../core/view.js';
import type { ArrayType, Call, Primitive } from '../primitives/support/primitive.js';
import { perform } from '../primitives/support/stack.js';
import { broadcasted, reshaped, withNewAxes } from '../primitives/support/views.js';

/** A call of which some inputs differ from item to item. A *batch* has the items along its axis 0. */
export class BatchedCall<A = unknown> {
  /** The number of items. */
  readonly size: number;
  /** The inputs as one item sees them. Only their shapes and dtypes count. */
  readonly items: readonly View[];
  /** A batch where the items differ, and otherwise the array that they share. */
  readonly inputs: readonly View[];
  readonly isBatched: readonly boolean[];
  readonly attributes: A;
  /** The types of one item's results. */
  readonly types: readonly ArrayType[];
  readonly #primitive: Primitive<A>;

  constructor(call: Call<A>, batches: readonly (View | undefined)[], size: number) {
    this.size = size;
    this.items = call.inputs;
    this.inputs = batches.map((batch, at) => batch ?? call.inputs[at]);
    this.isBatched = batches.map((batch) => batch !== undefined);
    this.attributes = call.attributes;
    // If the shapes do not fit, this throws an error that names those of an item.
    this.types = call.primitive.results(call.inputs, call.attributes);
    this.#primitive = call.primitive;
  }

  /** Whether the items differ in this input alone. */
  isOnlyBatched(index: number): boolean {
    return this.isBatched.every((isBatched, at) => isBatched === (at === index));
  }

  /** An input as a batch, which repeats it if the items share it. */
  batch(index: number): View {
    const input = this.inputs[index];
    return this.isBatched[index] ? input : broadcasted(input, [this.size, ...input.shape]);
  }

  batches(): View[] {
    return this.inputs.map((_, at) => this.batch(at));
  }

  /** An input that broadcasts against batches whose items have that rank. */
  aligned(index: number, rank: number): View {
    const input = this.inputs[index];
    if (!this.isBatched[index] || input.rank === rank + 1) return input;
    const { shape } = this.items[index];
    // A value that is assigned may have more axes than its place, if they have size 1.
    if (shape.length > rank)
      return reshaped(input, [this.size, ...shape.slice(shape.length - rank)]);
    const added = padShape(shape, rank).slice(shape.length);
    return withNewAxes(
      input,
      added.map((_, at) => at + 1),
    );
  }

  /** The shape of a batch of items of that shape. */
  shapeOf(item: Shape): Shape {
    return [this.size, ...item];
  }

  /** The result as a batch, if it has the items' own results one after another. */
  asBatch(result: View): View {
    return reshaped(result, this.shapeOf(this.types[0].shape));
  }

  /** Calls the same primitive, with some other attributes. */
  apply(inputs: readonly View[], changes?: Partial<A>): View[] {
    const attributes = changes ? { ...this.attributes, ...changes } : this.attributes;
    return perform({ primitive: this.#primitive, inputs, attributes, out: undefined });
  }
}

/**
 * Gives a batch for each result, in new memory unless the primitive is a view. With nothing, the
 * primitive is called for each item in turn.
 */
export type Rule<A = never> = (call: BatchedCall<A>) => View | View[] | undefined;

/** In place of a rule: why the primitive is called for each item in turn, or is never given a batch. */
export type Reason = string;

/** By the names of the primitives. */
export type Rules = Readonly<Record<string, Rule | Reason>>;

/** Gives a rule the type of its primitive's attributes. */
export const rule = <A>(body: Rule<A>): Rule => body as unknown as Rule;

/** The same rule or reason for each of these names, which are separated by spaces. */
export function forEach<T>(names: string, value: T): Record<string, T> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, value]));
}

/** An item's axes, as those of its batch. */
export const shifted = (axes: readonly number[]): number[] => axes.map((axis) => axis + 1);

/** For a primitive of one input, whose attributes have an `axis` of it. */
export const ALONG_AXIS = rule<{ axis: number }>((call) =>
  call.apply(call.inputs, { axis: call.attributes.axis + 1 }),
);

/** For one whose attributes have `axes` of its first input. The items must share any other input. */
export const ALONG_AXES = rule<{ axes: readonly number[] }>((call) =>
  call.isOnlyBatched(0)
    ? call.apply(call.inputs, { axes: shifted(call.attributes.axes) })
    : undefined,
);

/** For one that works on the last axes of its first input, whatever comes before them. */
export const ON_LAST_AXES: Rule = (call) =>
  call.isOnlyBatched(0) ? call.apply(call.inputs) : undefined;

/** For one whose inputs must have the same leading axes. */
export const STACKED: Rule = (call) => call.apply(call.batches());

/** For one whose inputs broadcast together, wholly or in all but the same number of last axes. */
export const BROADCASTING: Rule = (call) => {
  const rank = Math.max(...call.items.map((item) => item.rank));
  return call.apply(call.items.map((_, at) => call.aligned(at, rank)));
};
