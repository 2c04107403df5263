// The arrays that an optimiser updates, and the checks of the gradients given for them.

import { types } from 'node:util';
import type { FloatDType } from '../../types/dtype.js';
import { fail, show, showShape } from '../core/errors.js';
import { isDisposed, isNDArray, type NDArray, viewOf } from '../core/ndarray.js';
import { widenHalf } from '../core/promotion.js';
import { sameShape } from '../core/shape.js';
import type { Storage } from '../core/storage.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { sharesMemory } from '../ops/memory/shares-memory.js';
import { toView } from '../ops/support/convert.js';
import { writableViewOf } from '../ops/support/output.js';
import { isArrayLike, Tree } from '../ops/support/trees.js';
import { castTo, copyOf } from '../primitives/support/copy.js';

/** `P` itself if it is a float array, or lists and objects of them. */
type AllFloats<P> =
  P extends NDArray<infer D>
    ? [Extract<D, FloatDType>] extends [never]
      ? NDArray<FloatDType>
      : P
    : P extends null | undefined
      ? P
      : P extends object
        ? { [K in keyof P]: AllFloats<P[K]> }
        : NDArray<FloatDType>;

export type Trainable<P> = P & AllFloats<P>;

const ROOT = 'params';

export function requireAlive(value: unknown, path: string): void {
  if (!isNDArray(value) || !isDisposed(value)) return;
  const mend = 'to outlive its scope, an array must be returned from it or passed to keep()';
  fail('ERR_ND_DISPOSED', `${path} was disposed, by dispose() or at the end of a scope; ${mend}`);
}

export function requireShape({ shape }: View, expected: View, path: string): void {
  if (sameShape(shape, expected.shape)) return;
  const fault = `${path} must have shape ${showShape(expected.shape)}`;
  fail('ERR_ND_SHAPE', `${fault}, got ${showShape(shape)}`);
}

function toParameter(leaf: unknown, path: string): NDArray {
  requireAlive(leaf, path);
  const { dtype } = writableViewOf(leaf, path);
  if (dtype.kind === 'float') return leaf as NDArray;
  return fail('ERR_ND_DTYPE', `${path} must be a real float, got ${dtype.name}`);
}

function requireDistinct(arrays: readonly NDArray[], paths: readonly string[]): void {
  // Private storages never overlap each other, so most arrays need no comparison.
  const groups = new Map<Storage | 'exposed', number[]>();
  const named = new Set<string>();
  arrays.forEach((array, at) => {
    const { storage } = viewOf(array);
    const key = storage.isPrivate ? storage : 'exposed';
    const group = groups.get(key) ?? [];
    const twin = group.find((other) => sharesMemory(arrays[other], array));
    if (twin !== undefined) {
      fail('ERR_ND_VALUE', `${paths[twin]} and ${paths[at]} share memory; list each array once`);
    }
    if (named.has(paths[at])) fail('ERR_ND_VALUE', `two arrays are both called ${paths[at]}`);
    named.add(paths[at]);
    group.push(at);
    groups.set(key, group);
  });
}

function toGradient(leaf: unknown, parameter: View, path: string): View {
  if (!isArrayLike(leaf)) fail('ERR_ND_ARGUMENT', `${path} must be an array, got ${show(leaf)}`);
  requireAlive(leaf, path);
  const view = toView(leaf);
  requireShape(view, parameter, path);
  const working = widenHalf(parameter.dtype);
  if (view.dtype === parameter.dtype || view.dtype === working) return view;
  const arePlainNumbers = !isNDArray(leaf) && !types.isTypedArray(leaf);
  if (arePlainNumbers && view.dtype.kind === 'float') return castTo(view, working);
  const fault = `${path} must be ${parameter.dtype.name}, as its parameter is`;
  return fail('ERR_ND_DTYPE', `${fault}, got ${view.dtype.name}`);
}

export class ParameterTree {
  readonly arrays: readonly NDArray[];
  /** The path of each array from the root, such as `.layers[0].weight`. */
  readonly places: readonly string[];
  readonly #given: unknown;
  readonly #tree: Tree;

  constructor(params: unknown) {
    const tree = new Tree(params, ROOT);
    if (tree.leaves.length === 0) fail('ERR_ND_ARGUMENT', `${ROOT} has no arrays: ${show(params)}`);
    this.arrays = tree.leaves.map((leaf, at) => toParameter(leaf, tree.paths[at]));
    requireDistinct(this.arrays, tree.paths);
    this.places = tree.paths.map((path) => path.slice(ROOT.length));
    this.#given = params;
    this.#tree = tree;
  }

  /** A gradient for each array. It throws before anything is written. */
  gradientsIn(grads: unknown): NDArray[] {
    const parameters = this.#currentViews();
    const updated = new Set(parameters.map(({ storage }) => storage));
    return this.#tree.align(grads, 'grads').map((leaf, at) => {
      const view = toGradient(leaf, parameters[at], `grads${this.places[at]}`);
      // A parameter that serves as another's gradient would be read after its own update.
      return wrap(updated.has(view.storage) ? copyOf(view) : view);
    });
  }

  #currentViews(): View[] {
    return this.#tree.align(this.#given, ROOT).map((leaf, at) => {
      const path = this.#tree.paths[at];
      if (leaf !== this.arrays[at]) {
        const fault = `${path} is no longer the array that the optimiser was made with`;
        fail(
          'ERR_ND_ARGUMENT',
          `${fault}; write to that array with set(), or make a new optimiser`,
        );
      }
      requireAlive(leaf, path);
      return viewOf(this.arrays[at]);
    });
  }
}
