// A view such as `bytes.view('float32')` needs its address to be aligned, and an argument may lie
// anywhere in a later call. So a trace gets a read-only copy in place of that view. A real view would
// show later writes, so the copy is taken again when it is read after one.

import type { Storage } from '../../core/storage.js';
import type { Instruction } from '../graph/graph.js';

export class ArgumentCopies {
  readonly #instructions = new Map<Storage, Instruction>();
  readonly #current = new Set<Storage>();

  /** `copy` has just filled `storage` from an argument. */
  add(storage: Storage, copy: Instruction): void {
    this.#instructions.set(storage, copy);
    this.#current.add(storage);
  }

  /** Any input may turn out to overlap any argument. */
  noteWriteToInput(): void {
    this.#current.clear();
  }

  /** If the storage is a copy that is out of date, the instruction that the caller must repeat. */
  takeOutdated(storage: Storage): Instruction | undefined {
    const copy = this.#instructions.get(storage);
    if (copy === undefined || this.#current.has(storage)) return undefined;
    this.#current.add(storage);
    return copy;
  }
}
