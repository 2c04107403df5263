import { dtypes } from '../../core/dtype.js';
import { errorIn, fail, running } from '../../core/errors.js';
import type { Storage } from '../../core/storage.js';
import { View } from '../../core/view.js';
import { closeScope, openScope } from '../../memory/scope.js';
import { type Recorder, seam } from '../emit.js';
import { type Kernel, kernel } from '../kernel.js';
import { callUser, silenceIfPromise } from '../op.js';
import {
  coversStorage,
  type Instruction,
  isElementwise,
  isInput,
  type Operand,
  type Slot,
} from './graph.js';
import { TracedStorage } from './traced-storage.js';

const COPY = kernel('copy');

/** Records the instructions that a function emits. */
export class Trace implements Recorder {
  isOpen = true;
  readonly instructions: Instruction[] = [];
  /** What each storage stands for at this point of the recording. */
  readonly #slots = new Map<Storage, Slot>();
  /** Retained until `release`, so they outlive their arrays and any scope. */
  readonly #captured: Storage[] = [];

  /** Calls `fn` in a scope of its own. `finish` sees its result while its arrays are still alive. */
  run<T>(name: string, fn: () => T, finish: (result: T) => unknown): T {
    const outer = seam.recorder;
    const mark = openScope();
    let kept: unknown;
    seam.recorder = this;
    try {
      const result = callUser(fn);
      if (silenceIfPromise(result)) {
        throw errorIn(
          name,
          'ERR_ND_ARGUMENT',
          'the function must not be async or return a promise',
        );
      }
      kept = finish(result);
      return result;
    } catch (error) {
      this.release();
      throw error;
    } finally {
      seam.recorder = outer;
      this.isOpen = false;
      closeScope(mark, kept, 'escape');
    }
  }

  release(): void {
    for (const storage of this.#captured.splice(0)) storage.dispose();
  }

  allocate(byteLength: number, values?: Storage): Storage {
    return new TracedStorage(this, byteLength, values);
  }

  /** Stands for the `index`th array given to a compiled function. */
  placeholder(index: number, byteLength: number): Storage {
    const storage = this.allocate(byteLength);
    this.#slots.set(storage, { byteLength, argument: index });
    return storage;
  }

  owns(storage: Storage): storage is TracedStorage {
    return storage instanceof TracedStorage && storage.trace === this;
  }

  record(
    kernel: Kernel,
    outputs: readonly View[],
    inputs: readonly View[],
    params: readonly number[],
  ): void {
    const read = inputs.map((view) => this.operand(view));
    const written = outputs.map((view) => {
      this.#checkWritable(view.storage);
      const replacesAll = isElementwise(kernel) && coversStorage(view);
      return { slot: this.writableSlot(view.storage as TracedStorage, replacesAll), view };
    });
    const op = running.op;
    this.instructions.push({ op, kernel, outputs: written, inputs: read, params: [...params] });
  }

  operand(view: View): Operand {
    return { slot: this.#slotOf(view.storage), view };
  }

  /** The storages that the recording has written and that some array still refers to. */
  survivors(): Map<TracedStorage, Slot> {
    const survivors = new Map<TracedStorage, Slot>();
    for (const [storage, slot] of this.#slots) {
      if (this.owns(storage) && storage.isReferenced && !isInput(slot))
        survivors.set(storage, slot);
    }
    return survivors;
  }

  /**
   * Replacing every byte starts a new slot, so that an op with `out` fuses like any other. Writing
   * part of a constant starts from a copy, since the program may run again.
   */
  writableSlot(storage: TracedStorage, replacesAll: boolean): Slot {
    const before = this.#slotOf(storage);
    if (!replacesAll && !isInput(before)) return before;
    const slot: Slot = { byteLength: storage.byteLength };
    if (!replacesAll) {
      const view = new View(storage, dtypes.uint8, [storage.byteLength], [1], 0, true);
      const [outputs, inputs] = [[{ slot, view }], [{ slot: before, view }]];
      this.instructions.push({ op: running.op, kernel: COPY, outputs, inputs, params: [] });
    }
    storage.setBacking(undefined);
    this.#slots.set(storage, slot);
    return slot;
  }

  #checkWritable(storage: Storage): void {
    if (this.owns(storage) && this.#slots.get(storage)?.argument === undefined) return;
    const detail = 'inside compile or offload, only arrays made there can be written';
    fail('ERR_ND_TRACE', `${detail}; write to a copy() and return it`);
  }

  #slotOf(storage: Storage): Slot {
    let slot = this.#slots.get(storage);
    if (slot === undefined) {
      const captured = this.owns(storage) ? storage.backing : storage;
      captured?.retain();
      if (captured !== undefined) this.#captured.push(captured);
      slot = { byteLength: storage.byteLength, captured };
      this.#slots.set(storage, slot);
    }
    return slot;
  }
}
