// A weight as one kernel wants it. It is laid out again only when the weight has been written, and every
// signature and compiled function that needs it shares it.

import { isSameView } from '../../core/extent.js';
import type { Storage } from '../../core/storage.js';
import type { View } from '../../core/view.js';
import { BufferStorage } from '../../memory/storage.js';
import { runEagerly } from '../../runtime/eager.js';
import type { PreparingKernel } from '../../runtime/kernel-kinds.js';

const byWeight = new WeakMap<Storage, Set<Preparation>>();

export class Preparation {
  readonly result: View;
  readonly #kernel: PreparingKernel;
  readonly #weight: View;
  #users = 0;
  /** That of the weight when it was last laid out. */
  #stamp: object | undefined;

  /** Only the geometry of `result` counts. The caller must `release` what it gets. */
  static claim(kernel: PreparingKernel, weight: View, result: View): Preparation {
    const known = byWeight.get(weight.storage) ?? new Set();
    const preparation =
      [...known].find(
        (each) =>
          each.#kernel === kernel &&
          isSameView(each.#weight, weight) &&
          isSameView(each.result, result),
      ) ?? new Preparation(kernel, weight, result);
    byWeight.set(weight.storage, known.add(preparation));
    preparation.#users++;
    return preparation;
  }

  private constructor(kernel: PreparingKernel, weight: View, result: View) {
    this.#kernel = kernel;
    this.#weight = weight;
    this.result = result.over(BufferStorage.takeFixed(result.size * result.dtype.itemSize));
  }

  refresh(): void {
    const { storage } = this.#weight;
    storage.check();
    const stamp = storage.stamp();
    if (stamp !== undefined && stamp === this.#stamp) return;
    runEagerly(this.#kernel, [this.result], [this.#weight]);
    this.#stamp = stamp;
  }

  release(): void {
    if (--this.#users > 0) return;
    byWeight.get(this.#weight.storage)?.delete(this);
    this.result.storage.dispose();
  }
}
