// The arguments and results that `grad` and its relatives share.

import type { Scalar, TypedArray } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import { fail, show } from '../core/errors.js';
import { type ArrayLike, isNDArray, type NDArray } from '../core/ndarray.js';
import { toCount, toList } from '../ops/support/arguments.js';
import { Tree } from '../ops/support/trees.js';

export type Argnums = number | readonly number[];

export interface GradOptions<N extends Argnums = Argnums> {
  /**
   * The position of the argument to differentiate by. A list of positions gives a list of gradients.
   * @default 0
   */
  argnums?: N;
}

type Numbers = Scalar | TypedArray | readonly Numbers[];

/** The gradient with respect to a `T`: the same lists and objects, with an array for each array. */
export type Gradient<T> = readonly ArrayLike[] extends T ? GivenArray<T> : GradientOfEach<T>;

/** For the parameter of a function that `grad` made, which takes anything that stands for an array. */
type GivenArray<T> = [Extract<T, NDArray>] extends [never] ? NDArray : Extract<T, NDArray>;

type GradientOfEach<T> = T extends NDArray | null | undefined
  ? T
  : T extends Numbers
    ? NDArray<DTypeOf<T>>
    : { -readonly [K in keyof T]: Gradient<T[K]> };

export type GradientAt<Args extends unknown[], N> = N extends number
  ? Gradient<Args[N]>
  : N extends readonly [...infer List]
    ? { [K in keyof List]: Gradient<Args[List[K] & number]> }
    : never;

/** Anything that stands for an array may be given for one that is differentiated. */
export type Given<Args extends unknown[], N extends Argnums> = {
  [K in keyof Args]: Args[K] extends NDArray
    ? K extends `${N extends readonly number[] ? N[number] : N & number}` | number
      ? Args[K] | Exclude<ArrayLike, NDArray>
      : Args[K]
    : Args[K];
};

/** Which arguments are differentiated. */
export class Selection {
  readonly positions: readonly number[];
  readonly #isList: boolean;

  constructor(argnums: unknown = 0) {
    this.positions = toList(argnums, 'argnums', toCount);
    this.#isList = typeof argnums === 'object';
    if (new Set(this.positions).size === this.positions.length) return;
    fail('ERR_ND_VALUE', `argnums names an argument twice: ${show(this.positions)}`);
  }

  /** The positions, if the call has those arguments. */
  in(args: readonly unknown[]): readonly number[] {
    const missing = this.positions.find((at) => args[at] === undefined);
    if (missing === undefined) return this.positions;
    return fail(
      'ERR_ND_ARGUMENT',
      `argument ${missing} is to be differentiated, but was not given`,
    );
  }

  /** From a value for each position to what the user gets. */
  present(values: unknown[]): unknown {
    return this.#isList ? values : values[0];
  }
}

/** A function's result, all of whose leaves must be NDArrays. */
export function treeOfResult(result: unknown): Tree {
  const tree = new Tree(result, 'the result');
  const at = tree.leaves.findIndex((leaf) => !isNDArray(leaf));
  if (at < 0 && tree.leaves.length > 0) return tree;
  const fault = `${tree.paths[at] ?? 'the result'} must be an NDArray, got ${show(tree.leaves[at] ?? result)}`;
  return fail('ERR_ND_ARGUMENT', `${fault}; a plain number has no derivative`);
}
