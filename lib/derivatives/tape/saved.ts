// The values that the backward pass will need, kept as they were.

import { fail, running } from '../../core/errors.js';
import { extentOf } from '../../core/extent.js';
import { createHandle, type NDArray, viewOf } from '../../core/ndarray.js';
import { hullOf, NO_BYTES, type Span, spansMeet } from '../../core/span.js';
import type { Storage } from '../../core/storage.js';
import type { View } from '../../core/view.js';
import { copyOf } from '../../primitives/support/copy.js';

export const EXPOSED =
  'its data was handed to JavaScript, which may have changed it; read it with toTypedArray() or toArray()';

export class Saved {
  /** The op that needs it. */
  readonly op = running.op;
  readonly span: Span;
  /** No scope owns it. */
  #array: NDArray;

  constructor(view: View) {
    this.span = extentOf(view);
    this.#array = createHandle(view);
  }

  get array(): NDArray {
    if (this.#array.isPrivate) return this.#array;
    return fail('ERR_ND_TRACE', `the derivative of ${this.op} needs an array, but ${EXPOSED}`);
  }

  /** Keeps a copy from now on, so that the memory may be written. */
  detach(): void {
    const copy = createHandle(copyOf(viewOf(this.#array)));
    this.#array.dispose();
    this.#array = copy;
  }

  release(): void {
    this.#array.dispose();
  }
}

interface Claims {
  saved: Saved[];
  /** It has all their bytes, so a loop that fills row after row need not look at each. */
  hull: Span;
}

/** The saved values that still lie in the memory of their arrays. */
export class SavedValues {
  readonly #claims = new Map<Storage, Claims>();

  get storages(): Storage[] {
    return [...this.#claims.keys()];
  }

  save(view: View): Saved {
    // JavaScript could change a typed array unseen.
    if (!view.storage.isPrivate) return new Saved(copyOf(view));
    const saved = new Saved(view);
    const claims = this.#claims.get(view.storage) ?? { saved: [], hull: NO_BYTES };
    claims.saved.push(saved);
    claims.hull = hullOf(claims.hull, saved.span);
    this.#claims.set(view.storage, claims);
    return saved;
  }

  /** Those that a write to these bytes could spoil. */
  within(storage: Storage, span: Span): Saved[] {
    const claims = this.#claims.get(storage);
    if (claims === undefined || !spansMeet(claims.hull, span)) return [];
    return claims.saved.filter((saved) => spansMeet(saved.span, span));
  }

  /** Copies those that lie in these bytes. */
  detach(storage: Storage, span: Span): void {
    const spoilt = new Set(this.within(storage, span));
    if (spoilt.size === 0) return;
    for (const saved of spoilt) saved.detach();
    const saved = (this.#claims.get(storage) as Claims).saved.filter((each) => !spoilt.has(each));
    const hull = saved.map((each) => each.span).reduce(hullOf, NO_BYTES);
    this.#claims.set(storage, { saved, hull });
  }
}
