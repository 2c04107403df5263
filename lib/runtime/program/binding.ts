import { types } from 'node:util';
import type { BufferHandle } from '../../../types/addon.js';
import type { Region, Storage } from '../../core/storage.js';
import type { Block } from '../../memory/block.js';
import { returnBlock, takeBlock } from '../../memory/pool.js';
import { BufferStorage, bytesOf } from '../../memory/storage.js';
import type { BufferPlan } from './buffers.js';
import type { Slot } from './graph.js';
import type { Program } from './program.js';

/** A storage, and where in it a slot starts. */
export interface Placement {
  readonly storage: Storage;
  readonly shift: number;
}

/** An input slot's memory in this call. */
export function placementOf(slot: Slot, args: readonly Placement[]): Placement | undefined {
  if (slot.argument !== undefined) return args[slot.argument];
  return slot.captured && { storage: slot.captured, shift: 0 };
}

/** The memory for one run of a program. */
export class Binding {
  readonly handles: BufferHandle[] = [];
  /** For each of the program's buffers: an index into `handles`, and a byte offset. */
  readonly places: number[] = [];
  readonly #program: Program;
  /** By buffer, the blocks to return after the run. */
  readonly #blocks: (Block | undefined)[] = [];
  readonly #results: (Storage | undefined)[] = [];

  /** A job outlasts the call, so it must be `isolated` from what the caller does next. */
  constructor(program: Program, args: readonly Placement[], isolated: boolean) {
    this.#program = program;
    try {
      program.buffers.forEach((plan, index) => {
        const input = plan.slot && placementOf(plan.slot, args);
        if (input === undefined) this.#place(this.#take(index, plan.end), 0);
        else this.#bindInput(index, plan, input, isolated);
      });
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** A result's storage, which lasts beyond `release` only if the caller retains it. */
  resultOf(slot: Slot): Storage {
    const index = this.#program.bufferIndexOf(slot);
    this.#results[index] ??= new BufferStorage(this.#blocks[index] as Block, slot.byteLength, true);
    this.#blocks[index] = undefined;
    return this.#results[index];
  }

  release(): void {
    for (const block of this.#blocks.splice(0)) if (block !== undefined) returnBlock(block);
    for (const storage of this.#results.splice(0)) storage?.dispose();
  }

  #take(index: number, byteLength: number): Block {
    const block = takeBlock(byteLength);
    this.#blocks[index] = block;
    return block;
  }

  #bindInput(index: number, plan: BufferPlan, input: Placement, isolated: boolean): void {
    const { storage, shift } = input;
    storage.check();
    const region = storage.forReading();
    const start = shift + plan.begin;
    if (!isolated || types.isSharedArrayBuffer(region.bytes.buffer)) {
      this.#place(region, start);
    } else if (storage.isPrivate) {
      // While it has another user, the storage moves to a copy before it is written or exposed.
      const block = region as Block;
      block.users++;
      this.#blocks[index] = block;
      this.#place(block, start);
    } else {
      // The user could transfer this buffer away, which would free it under the job.
      const byteLength = plan.end - plan.begin;
      const copy = this.#take(index, byteLength);
      bytesOf(copy, byteLength).set(bytesOf(region, byteLength, start));
      this.#place(copy, 0);
    }
  }

  #place({ handle, byteOffset }: Region, skip: number): void {
    // Constants mostly share a slab, and each handle costs Node-API calls.
    if (this.handles.at(-1) !== handle) this.handles.push(handle);
    this.places.push(this.handles.length - 1, byteOffset + skip);
  }
}
