import type { TypedArray } from '../../../types/dtype.js';
import { dtypes } from '../../core/dtype.js';
import { errorIn, fail, running } from '../../core/errors.js';
import { coversStorage } from '../../core/extent.js';
import { type NDArray, reads } from '../../core/ndarray.js';
import type { Storage } from '../../core/storage.js';
import { View } from '../../core/view.js';
import { arraysSince, closeScope, openScope } from '../../memory/scope.js';
import { warnOfExposedInput } from '../../memory/warnings.js';
import { AS_COPY, type Fusion } from '../../primitives/support/fusion.js';
import type { Call } from '../../primitives/support/primitive.js';
import { type Transform, within } from '../../primitives/support/stack.js';
import { type Recorder, seam } from '../../runtime/emit.js';
import type { Kernel } from '../../runtime/kernel.js';
import { COPY_KERNEL } from '../../runtime/kernel.js';
import { callUser, silenceIfPromise } from '../../runtime/op.js';
import { watchers } from '../../runtime/reading.js';
import {
  type Instruction,
  isElementwise,
  isInput,
  type Operand,
  type Slot,
} from '../graph/graph.js';
import { ArgumentCopies } from './argument-copies.js';
import type { Captures } from './captures.js';
import { ExposedInputs } from './exposed-inputs.js';
import { GradientWrites } from './gradient-writes.js';
import { TracedStorage, type TraceStatus } from './traced-storage.js';

const CHANGED =
  'the function changed a typed array that an earlier op uses, but ops run later; give each op a typed array of its own';

export const JOB_CANNOT_WRITE =
  'a job cannot write to an argument or an array made outside; call a compiled function directly, or write to a copy() and return it';

interface Tracing<T, R> {
  readonly fn: () => T;
  /** Sees the result while its arrays are still alive. The arrays in what it returns stay so. */
  finish(result: T): R;
  /** Whether an array stays alive anyway, even if `fn` throws. */
  spares?(x: NDArray): boolean;
}

/**
 * The transform behind `compile` and `offload`. It lowers each primitive that a function calls, and
 * records the instructions, each with how its primitive fuses.
 */
export class Trace implements Transform, Recorder {
  readonly instructions: Instruction[] = [];
  readonly captures: Captures | undefined;
  /** The inputs that the function writes to. */
  readonly written = new Set<Slot>();
  readonly gradientWrites = new GradientWrites();
  readonly #status: TraceStatus = { isOpen: true };
  /** What each storage stands for at this point of the recording. */
  readonly #slots = new Map<Storage, Slot>();
  /** Retained until `release`, so they outlive their arrays and any scope. */
  readonly #captured: Storage[] = [];
  readonly #exposed = new ExposedInputs();
  readonly #argumentCopies = new ArgumentCopies();
  readonly #op: 'compile' | 'offload';
  /** That of the innermost primitive that is being lowered. */
  #fusion: Fusion | undefined;

  /** Only a trace that will be replayed has `captures`. */
  constructor(op: 'compile' | 'offload', captures?: Captures) {
    this.#op = op;
    this.captures = captures;
  }

  /** Calls the function in a scope of its own, and returns what `finish` does. */
  run<T, R>({ fn, finish, spares }: Tracing<T, R>): R {
    const op = this.#op;
    const { captures } = this;
    const [outer, outerObserver] = [seam.recorder, reads.observer];
    const mark = openScope();
    let kept: R | undefined;
    seam.recorder = this;
    reads.observer = captures;
    try {
      const result = within(this, () => callUser(fn));
      if (silenceIfPromise(result)) {
        throw errorIn(op, 'ERR_ND_ARGUMENT', 'the function must not be async or return a promise');
      }
      if (op === 'compile' && this.#exposed.hasChanged) throw errorIn(op, 'ERR_ND_TRACE', CHANGED);
      if (op === 'offload') warnOfExposedInput(this.#exposed.frozenBytes);
      kept = finish(result);
      return kept;
    } catch (error) {
      this.release();
      throw error;
    } finally {
      seam.recorder = outer;
      reads.observer = outerObserver;
      this.#status.isOpen = false;
      this.#exposed.release();
      const spared = spares ? arraysSince(mark).filter(spares) : [];
      closeScope(mark, spares ? [kept, spared] : kept, 'escape');
      captures?.seal(spared);
    }
  }

  release(): void {
    for (const storage of this.#captured.splice(0)) storage.dispose();
  }

  allocate(byteLength: number, values?: Storage): Storage {
    const storage = new TracedStorage(this.#status, byteLength, values);
    // Now, since an op need not emit anything for an empty result.
    if (values === undefined) this.#slots.set(storage, { byteLength });
    return storage;
  }

  /** Stands for the `index`th array given to a compiled function. */
  placeholder(index: number, byteLength: number): Storage {
    const storage = new TracedStorage(this.#status, byteLength);
    storage.isArgument = true;
    this.#slots.set(storage, { byteLength, argument: index });
    return storage;
  }

  owns(storage: Storage): storage is TracedStorage {
    return storage instanceof TracedStorage && storage.trace === this.#status;
  }

  keepsPrepared(storage: Storage): boolean {
    return this.#op === 'compile' && !this.owns(storage) && storage.isPrivate;
  }

  noteNumbers(values: TypedArray): void {
    this.captures?.noteNumbers(values);
  }

  handle({ primitive, inputs, attributes, out }: Call): View[] {
    const results = this.lowering(primitive.fusion, () => primitive.lower(inputs, attributes, out));
    const [view] = results;
    if (primitive.isView && !view.isWritable && view.storage !== inputs[0].storage) {
      this.#argumentCopies.add(view.storage, this.instructions.at(-1) as Instruction);
    }
    return results;
  }

  /** Runs code that emits instructions of that fusion. The primitives that it calls come here too. */
  lowering<T>(fusion: Fusion | undefined, body: () => T): T {
    const outer = this.#fusion;
    this.#fusion = fusion;
    try {
      return within(this, body);
    } finally {
      this.#fusion = outer;
    }
  }

  record(
    kernel: Kernel<never>,
    outputs: readonly View[],
    inputs: readonly View[],
    params: readonly number[],
  ): void {
    const fusion = this.#fusion;
    const replacesAll = (view: View): boolean => isElementwise({ fusion }) && coversStorage(view);
    // First, since a kernel that updates an array in place names it among its inputs too.
    for (const view of outputs) {
      if (!this.#isMadeInside(view.storage)) this.#noteWriteToInput(view);
      else if (!replacesAll(view)) this.#detachFromConstant(view.storage as TracedStorage);
    }
    const read = inputs.map((view) => {
      const frozen = this.#exposed.freeze(view);
      // A compiled function reads what it has captured afresh at each call.
      return this.operand(this.#op === 'compile' ? view : frozen);
    });
    const written = outputs.map((view) => {
      // Replacing every byte starts a new slot, so that an op with `out` fuses like any other.
      const storage = view.storage as TracedStorage;
      if (this.#isMadeInside(storage) && replacesAll(view)) {
        this.#moveTo(storage, { byteLength: storage.byteLength });
      }
      return this.operand(view);
    });
    const op = running.op;
    this.instructions.push({ op, kernel, fusion, outputs: written, inputs: read, params });
    if (written.some(({ slot }) => isInput(slot))) this.#argumentCopies.noteWriteToInput();
  }

  operand(view: View): Operand {
    this.#refresh(view.storage);
    return { slot: this.#slotOf(view.storage), view };
  }

  /** The storages that the recording has written and that some array still refers to. */
  survivors(): Map<TracedStorage, Slot> {
    const survivors = new Map<TracedStorage, Slot>();
    for (const [storage, slot] of this.#slots) {
      if (!this.owns(storage) || isInput(slot)) continue;
      if (storage.isReferenced) survivors.set(storage, slot);
    }
    return survivors;
  }

  /** A new slot, which gets a copy of the storage's bytes. */
  copySlot(storage: Storage): Slot {
    const slot: Slot = { byteLength: storage.byteLength };
    const view = new View(storage, dtypes.uint8, [storage.byteLength], [1], 0, true);
    const [outputs, inputs] = [[{ slot, view }], [this.operand(view)]];
    this.instructions.push({
      op: running.op,
      kernel: COPY_KERNEL,
      fusion: AS_COPY,
      outputs,
      inputs,
      params: [],
    });
    return slot;
  }

  /** Writing part of a constant starts from a copy, since the program may run again. */
  #detachFromConstant(storage: TracedStorage): void {
    if (storage.backing !== undefined) this.#moveTo(storage, this.copySlot(storage));
  }

  #moveTo(storage: TracedStorage, slot: Slot): void {
    storage.setBacking(undefined);
    this.#slots.set(storage, slot);
  }

  #isMadeInside(storage: Storage): boolean {
    return this.owns(storage) && !storage.isArgument;
  }

  #noteWriteToInput(view: View): void {
    if (this.#op === 'offload') fail('ERR_ND_TRACE', JOB_CANNOT_WRITE);
    // If JavaScript changes these elements later in the function, it will have done so first.
    this.#exposed.freeze(view);
    const slot = this.#slotOf(view.storage);
    this.written.add(slot);
    if (watchers.some(({ name }) => name === 'grad')) this.gradientWrites.slots.add(slot);
  }

  #refresh(storage: Storage): void {
    const copy = this.#argumentCopies.takeOutdated(storage);
    if (copy === undefined) return;
    const slot: Slot = { byteLength: storage.byteLength };
    this.#slots.set(storage, slot);
    this.instructions.push({ ...copy, outputs: [{ slot, view: copy.outputs[0].view }] });
  }

  #slotOf(storage: Storage): Slot {
    const known = this.#slots.get(storage);
    if (known !== undefined) return known;
    const captured = this.owns(storage) ? (storage.backing as Storage) : storage;
    captured.retain();
    this.#captured.push(captured);
    this.captures?.noteStorage(captured);
    const slot = { byteLength: storage.byteLength, captured };
    this.#slots.set(storage, slot);
    return slot;
  }
}
