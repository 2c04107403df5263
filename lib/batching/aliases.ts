// Which arrays are views of which. A write changes all the views of its memory, so `vmap` and `grad` must
// be able to make each of them again.

import type { Storage } from '../core/storage.js';
import type { View } from '../core/view.js';
import type { Call } from '../primitives/support/primitive.js';

/** A view, and the call that made it. */
export interface Link {
  readonly call: Call;
  readonly view: View;
}

export class Aliases {
  readonly #origins = new Map<View, Call>();
  /** For each storage that was made inside the function, the array that it was made for. */
  readonly #roots = new Map<Storage, View>();

  /** Whether the result of the call shares the memory of its input. */
  static isAlias({ primitive, inputs }: Call, [result]: readonly View[]): boolean {
    return primitive.isView && result.storage === inputs[0].storage;
  }

  /** Takes note of a call that has no `out`, and returns its results. */
  note(call: Call, results: View[]): View[] {
    if (!Aliases.isAlias(call, results)) {
      for (const result of results) this.#roots.set(result.storage, result);
    } else if (results[0] !== call.inputs[0]) this.#origins.set(results[0], call);
    return results;
  }

  /**
   * The calls that made `view`, from the last backwards, and the array that the first of them was given.
   * They go back until one gives an array that `isKnown`, or that is a view of no other.
   */
  lineageOf(view: View, isKnown = (_: View): boolean => false): [links: Link[], start: View] {
    const links: Link[] = [];
    let start = view;
    while (!isKnown(start)) {
      const call = this.#origins.get(start);
      if (call === undefined) break;
      links.push({ call, view: start });
      [start] = call.inputs;
    }
    return [links, start];
  }

  /** Nothing if the storage comes from outside the function. */
  rootOf(storage: Storage): View | undefined {
    return this.#roots.get(storage);
  }
}
