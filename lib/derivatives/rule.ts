// A derivative rule turns the cotangents of a primitive's results into those of its inputs.
//
// A *cotangent* is the gradient of the final scalar with respect to some array, and has that array's
// shape. For a complex array it is dL/d(re) + i dL/d(im), as in PyTorch. Rules are written with ordinary
// ops, which is what lets them be differentiated, mapped and compiled in their turn.

import { type NDArray, viewOf } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import type { Apply, ArrayType, Call } from '../primitives/support/primitive.js';

export { forEach } from '../batching/rule.js';

/** What a rule knows of a call, in the backward pass. */
export interface Backward<A = unknown> {
  readonly attributes: A;
  /** Of the inputs. */
  readonly types: readonly ArrayType[];
  /** Only those that the rule saves are there. */
  readonly inputs: readonly NDArray[];
  readonly results: readonly NDArray[];
  /** The cotangent of the first result. With several results, use `cotangents`. */
  readonly g: NDArray;
  /** One for each result, or nothing where it is zero. Some result always has one. */
  readonly cotangents: readonly (NDArray | undefined)[];
  /** Which inputs need a cotangent. */
  readonly wanted: readonly boolean[];
  /** Calls the primitive again, as the rule of a linear one may. */
  again(inputs: readonly NDArray[], changes?: Partial<A>): NDArray;
  /** The cotangents of the inputs, had `formula` made the results from them. They must be saved. */
  through(formula: (...inputs: NDArray[]) => NDArray | readonly NDArray[]): Shares;
}

/** A cotangent that is zero in most places. It adds itself to the total, in place. */
export interface Sparse {
  addTo(total: NDArray): void;
}

/** An input's cotangent is exactly zero. */
export const ZERO = null;

/**
 * A call's part of an input's cotangent. It is cast to the input's dtype, and summed over any axes that
 * the input was broadcast along. `undefined` means that there is no derivative, and throws.
 */
export type Share = NDArray | Sparse | typeof ZERO | undefined;

/** One for each input. A function is called only if its input is wanted. */
export type Shares = readonly (Share | (() => Share))[];

/**
 * What the backward pass needs of a call. `'others'` is all the inputs but the one that is
 * differentiated, as for a product. A list has the positions of inputs.
 */
export type Saves = 'nothing' | 'others' | 'inputs' | 'results' | 'all' | readonly number[];

export interface Rule<A = never> {
  readonly saves: Saves | ((call: Call<A>) => Saves);
  pull(backward: Backward<A>): Shares;
  /** The results from simpler primitives, which are then differentiated in its place; or nothing. */
  decompose?(call: Call<A>): View | undefined;
}

/** In place of a rule: why there is none. A cotangent that reaches the primitive throws with it. */
export type Reason = string;

/** For a primitive whose results are constant between jumps, or are never floats. */
export const CONSTANT = Symbol('constant');

export type Derivative = Rule | Reason | typeof CONSTANT;

/** By the names of the primitives. */
export type Rules = Readonly<Record<string, Derivative>>;

/** Gives a rule the type of its primitive's attributes. */
export function rule<A = undefined>(
  saves: Rule<A>['saves'],
  pull: Rule<A>['pull'],
  decompose?: Rule<A>['decompose'],
): Rule {
  return { saves, pull, decompose } as unknown as Rule;
}

/** Calls a primitive on arrays. */
export function applied<A>(
  primitive: Apply<A>,
  inputs: readonly NDArray[],
  attributes: A,
  out?: NDArray,
): NDArray {
  return wrap(primitive(inputs.map(viewOf), attributes, out && viewOf(out)));
}

export const IMAGINARY_UNIT = { re: 0, im: 1 };

export const isComplex = (x: NDArray): boolean => x.dtype.startsWith('complex');

/** A real array is not copied. */
export const conjugated = (x: NDArray): NDArray => (isComplex(x) ? x.conj() : x);
