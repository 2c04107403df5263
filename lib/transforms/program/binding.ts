import type { BufferHandle } from '../../../types/addon.js';
import { lengthOf, type Span, shifted } from '../../core/span.js';
import type { Region, Storage } from '../../core/storage.js';
import { View } from '../../core/view.js';
import { takeBlock, takeFixedBlock } from '../../memory/allocator.js';
import type { Block } from '../../memory/block.js';
import { returnBlock } from '../../memory/pool.js';
import { Snapshot } from '../../memory/snapshot.js';
import { BufferStorage } from '../../memory/storage.js';
import { warnOfExposedInput } from '../../memory/warnings.js';
import { prepareWrite } from '../../runtime/prepare-write.js';
import type { Instruction, Operand, Slot } from '../graph/graph.js';
import type { BufferPlan } from './buffers.js';
import type { Program } from './program.js';

/** A storage, and where in it a slot starts. */
export interface Placement {
  readonly storage: Storage;
  readonly shift: number;
}

export function placed({ dtype, shape, strides, offset, isWritable }: View, at: Placement): View {
  return new View(at.storage, dtype, shape, strides, offset + at.shift, isWritable);
}

/** An input slot's memory in this call. */
export function placementOf(slot: Slot, args: readonly Placement[]): Placement | undefined {
  if (slot.argument !== undefined) return args[slot.argument];
  return slot.captured && { storage: slot.captured, shift: 0 };
}

/**
 * A storage moves if it is about to be written where a job, for instance, is reading it. So this must
 * come before any input is placed.
 */
function prepareWrites({ written }: Program, args: readonly Placement[]): void {
  for (const { slot, writes } of written) {
    const { storage, shift } = placementOf(slot as Slot, args) as Placement;
    if (!storage.isClaimed) continue;
    for (const [begin, end] of writes) storage.forWriting(begin + shift, end + shift);
  }
}

/** How many of the latest handles a new one is compared with. */
const RECENT_HANDLES = 4;

let places = new Float64Array(64);
let placesBuffer = places.buffer;

/** In place of a handle's index: the job allocates this buffer itself, when it starts. */
const AT_START = -1;

/**
 * A job outlasts the call, so it is isolated from what the caller does next. One that must wait for
 * a thread takes no temporaries until it has one.
 */
export type Timing = 'now' | 'job' | 'queuedJob';

/** The memory for one run of a program. */
export class Binding {
  readonly handles: BufferHandle[] = [];
  readonly #program: Program;
  readonly #args: readonly Placement[];
  /** By buffer: a block or a storage to give up after the run. */
  readonly #held: (Block | BufferStorage | undefined)[];
  #exposedBytes = 0;

  constructor(program: Program, args: readonly Placement[], timing: Timing) {
    const { buffers } = program;
    for (const { slot } of buffers) if (slot) placementOf(slot, args)?.storage.check();
    prepareWrites(program, args);
    this.#program = program;
    this.#args = args;
    this.#held = new Array(buffers.length);
    if (places.length <= 2 * buffers.length) {
      places = new Float64Array(4 * buffers.length);
      placesBuffer = places.buffer;
    }
    places[0] = buffers.length;
    try {
      for (let index = 0; index < buffers.length; index++) {
        const plan = buffers[index];
        const input = plan.slot && placementOf(plan.slot, args);
        if (input !== undefined) this.#bindInput(index, plan, input, timing !== 'now');
        else if (timing === 'queuedJob' && !plan.slot)
          places.set([AT_START, plan.end], 2 * index + 1);
        else this.#place(index, this.#take(index, plan.end, timing), 0);
      }
      if (timing !== 'now') warnOfExposedInput(this.#exposedBytes);
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /**
   * As `runProgram` and `startJob` of the addon take them. The next binding overwrites them, since
   * making an ArrayBuffer costs more than a small program.
   */
  get places(): ArrayBuffer {
    return placesBuffer;
  }

  /** A result's storage, which lasts beyond `release` only if the caller retains it. */
  resultOf(slot: Slot): Storage {
    const index = this.#program.bufferIndexOf(slot);
    const held = this.#held[index];
    if (held instanceof BufferStorage) return held;
    const storage = new BufferStorage(held as Block, this.#program.buffers[index].end, true);
    this.#held[index] = storage;
    return storage;
  }

  isOutputClaimed({ outputs }: Instruction): boolean {
    return placementOf(outputs[0].slot, this.#args)?.storage.isClaimed === true;
  }

  /** For one of the program's `indexedWrites`, once the instructions before it have run. */
  prepareIndexedWrite({ kernel, outputs, inputs }: Instruction): void {
    const viewOf = ({ slot, view }: Operand): View =>
      placed(view, placementOf(slot, this.#args) ?? { storage: this.resultOf(slot), shift: 0 });
    prepareWrite(kernel, viewOf(outputs[0]), inputs.map(viewOf));
    // The output may have moved, and with it any other input in the same storage.
    this.#program.buffers.forEach((plan, index) => {
      const input = plan.slot && placementOf(plan.slot, this.#args);
      if (input !== undefined) this.#bindInput(index, plan, input, false);
    });
  }

  /** To be called once. */
  release(): void {
    for (const held of this.#held) {
      if (held instanceof BufferStorage) held.dispose();
      else if (held !== undefined) returnBlock(held);
    }
  }

  #take(index: number, byteLength: number, timing: Timing): Block {
    const block = timing === 'now' ? takeBlock(byteLength) : takeFixedBlock(byteLength);
    this.#held[index] = block;
    return block;
  }

  #bindInput(index: number, plan: BufferPlan, input: Placement, isolated: boolean): void {
    const { storage, shift } = input;
    const start = shift + plan.begin;
    if (!isolated || storage.isShared) {
      this.#place(index, storage.forReading(), start);
      return;
    }
    const reads = plan.reads.map((span) => shifted(span, shift));
    const borrowed = storage.borrow(reads);
    if (borrowed === undefined) {
      this.#bindSnapshot(index, storage, start, reads);
      return;
    }
    this.#held[index] = borrowed as BufferStorage;
    this.#place(index, borrowed.forReading(), start);
  }

  #bindSnapshot(index: number, storage: Storage, start: number, reads: readonly Span[]): void {
    // The operands count from `start`, which may lie a little before the first byte that is read.
    const spans: Span[] = [[start, reads[0]?.[1] ?? start], ...reads.slice(1)];
    const shared = spans.length === 1 ? Snapshot.share(storage, spans[0]) : undefined;
    const snapshot = shared ?? Snapshot.copy(storage, spans);
    this.#held[index] = snapshot;
    this.#place(index, snapshot.forReading(), start + snapshot.shiftFrom(storage));
    for (const span of spans) this.#exposedBytes += lengthOf(span);
  }

  #place(index: number, { handle, byteOffset }: Region, skip: number): void {
    // Small arrays mostly share a slab, and each handle costs Node-API calls.
    const { handles } = this;
    let at = Math.max(handles.length - RECENT_HANDLES, 0);
    while (at < handles.length && handles[at] !== handle) at++;
    handles[at] = handle;
    places[2 * index + 1] = at;
    places[2 * index + 2] = byteOffset + skip;
  }
}
