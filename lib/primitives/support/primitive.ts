// A primitive records what one step of an op means. Public ops compose primitives, and transforms
// such as `compile` see each call of one. docs/architecture.md follows a call through them.

import type { DTypeInfo } from '../../core/dtype.js';
import type { Order, Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import type { Fusion } from './fusion.js';

/** What is known of a result before it is computed. */
export interface ArrayType {
  readonly shape: Shape;
  readonly dtype: DTypeInfo;
  /** The layout of new memory; C order by default. */
  readonly order?: Order | undefined;
}

/**
 * `A` is the type of its attributes: the axes, sizes, dtypes and flags that are not arrays. They
 * must not depend on the inputs' strides, so that a call means the same for arrays of any layout.
 */
export interface Primitive<A = unknown> {
  readonly name: string;
  /** Whether the result may share the memory of the first input. */
  readonly isView: boolean;
  /** How the instruction that it emits joins its neighbours; not at all by default. */
  readonly fusion: Fusion | undefined;
  results(inputs: readonly View[], attributes: A): readonly ArrayType[];
  /** Makes the results, by emitting instructions or by calling simpler primitives. */
  lower(inputs: readonly View[], attributes: A, out: View | undefined): View[];
}

export interface Call<A = unknown> {
  readonly primitive: Primitive<A>;
  readonly inputs: readonly View[];
  readonly attributes: A;
  /** An array that the result is cast to and written to. It is the only way to change an array. */
  readonly out: View | undefined;
}

const declared = new Map<string, Primitive>();

/** Every primitive, by name. */
export const primitives: ReadonlyMap<string, Primitive> = declared;

export function declare<A>(primitive: Primitive<A>): Primitive<A> {
  if (declared.has(primitive.name)) throw new Error(`two primitives are named ${primitive.name}`);
  declared.set(primitive.name, primitive);
  return primitive;
}

/** Returns the result, which is `out` if that is given. */
export type Apply<A> = (inputs: readonly View[], attributes: A, out?: View) => View;
