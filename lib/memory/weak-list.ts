import { addon } from '../core/addon.js';

const { addWeakly, takeAlive } = addon;

// Random, since a second copy of the package, as Jest makes, may share the addon's lists.
let lastId = Math.floor(Math.random() * 2 ** 52);

/** Objects that the list does not keep alive, even inside a synchronous loop. */
export class WeakList<T extends object> {
  // It starts as undefined so that it is no field of doubles; docs/architecture.md says why.
  readonly #id: number;
  /** False may also mean that its members are dead. */
  isEmpty = true;

  constructor() {
    this.#id = ++lastId;
  }

  add(member: T): void {
    this.isEmpty = false;
    addWeakly(this.#id, member);
  }

  /**
   * Empties the list, and returns the members that have not been collected. A list must be emptied
   * before it is dropped.
   */
  takeAlive(): T[] {
    this.isEmpty = true;
    return takeAlive(this.#id) as T[];
  }
}
