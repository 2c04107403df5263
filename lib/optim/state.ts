// The arrays that an optimiser keeps from step to step, by name.

import type { DTypeInfo } from '../core/dtype.js';
import { fail, show } from '../core/errors.js';
import { isNDArray, type NDArray, viewOf } from '../core/ndarray.js';
import type { Shape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { isPlainObject, snapshot, untrack, wrap } from '../memory/scope.js';
import { zerosView } from '../primitives/creation/zeros.js';
import { copyInto } from '../primitives/support/assign.js';
import { copyOf } from '../primitives/support/copy.js';
import { requireAlive, requireShape } from './parameters.js';

export class State {
  readonly #arrays = new Map<string, NDArray>();

  /** A new array of zeros, which belongs to no scope. */
  add(name: string, shape: Shape, dtype: DTypeInfo): NDArray {
    const array = wrap(zerosView(shape, dtype));
    untrack(array);
    this.#arrays.set(name, array);
    return array;
  }

  copies(): Record<string, NDArray> {
    return Object.fromEntries(
      Array.from(this.#arrays, ([name, array]) => [name, wrap(copyOf(viewOf(array)))]),
    );
  }

  /** The arrays of a saved state, if it has the same names, shapes and dtypes as this one. */
  match(saved: unknown): Map<string, View> {
    if (!isPlainObject(saved)) {
      fail('ERR_ND_ARGUMENT', `the state must be a plain object of arrays, got ${show(saved)}`);
    }
    const given = snapshot(saved);
    const cause = 'it must come from an optimiser with the same kind, options and parameters';
    const views = new Map<string, View>();
    for (const [name, array] of this.#arrays) {
      if (!Object.hasOwn(given, name)) {
        fail('ERR_ND_ARGUMENT', `the state lacks ${show(name)}; ${cause}`);
      }
      views.set(name, viewLike(given[name], viewOf(array), `${show(name)} of the state`));
    }
    const surplus = Object.keys(given).find((name) => !views.has(name));
    if (surplus === undefined) return views;
    return fail('ERR_ND_ARGUMENT', `the state has an unknown ${show(surplus)}; ${cause}`);
  }

  /** Writes in place, so that a compiled step sees the new values. */
  assign(matched: ReadonlyMap<string, View>): void {
    for (const [name, array] of this.#arrays) copyInto(viewOf(array), matched.get(name) as View);
  }
}

function viewLike(value: unknown, expected: View, what: string): View {
  if (!isNDArray(value)) fail('ERR_ND_ARGUMENT', `${what} must be an NDArray, got ${show(value)}`);
  requireAlive(value, what);
  const view = viewOf(value);
  requireShape(view, expected, what);
  if (view.dtype === expected.dtype) return view;
  return fail('ERR_ND_DTYPE', `${what} must be ${expected.dtype.name}, got ${view.dtype.name}`);
}
