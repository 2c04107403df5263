import { fail } from '../../core/errors.js';
import type { Region, Storage } from '../../core/storage.js';

/** Not the trace itself, or each result would keep every input of its job from the collector. */
export interface TraceStatus {
  isOpen: boolean;
}

/** The storage of an array made during a trace. It has values only if it is backed. */
export class TracedStorage implements Storage {
  readonly byteLength: number;
  readonly trace: TraceStatus;
  #backing: Storage | undefined;
  #references = 1;

  constructor(trace: TraceStatus, byteLength: number, backing?: Storage) {
    this.byteLength = byteLength;
    this.trace = trace;
    this.#backing = backing;
  }

  /** A constant's values until an instruction writes it, or a finished job's result. */
  get backing(): Storage | undefined {
    return this.#backing;
  }

  get isReferenced(): boolean {
    return this.#references > 0;
  }

  get isPrivate(): boolean {
    return this.#backing?.isPrivate ?? true;
  }

  /** Takes over the caller's reference to `backing`. */
  setBacking(backing: Storage | undefined): void {
    if (this.isReferenced) this.#backing?.dispose();
    else backing?.dispose();
    this.#backing = backing;
  }

  #values(): Storage {
    if (this.#backing !== undefined) return this.#backing;
    const detail = this.trace.isOpen
      ? 'it reads values that compile or offload does not have yet; return the array and read it afterwards, or pass plain numbers'
      : 'this array escaped from compile or offload, and has no values; return it and use the result';
    return fail('ERR_ND_TRACE', detail);
  }

  mayOverlap(other: Storage): boolean {
    return other === this || !(this.isPrivate || other.isPrivate);
  }

  isIntact(): boolean {
    return this.#backing?.isIntact() ?? false;
  }

  check(): void {
    if (!this.trace.isOpen) this.#values().check();
  }

  forReading(): Region {
    return this.#values().forReading();
  }

  forWriting(): Region {
    return this.#values().forWriting();
  }

  expose(): Region {
    return this.#values().expose();
  }

  retain(): void {
    this.#references++;
  }

  dispose(): void {
    if (--this.#references === 0) this.#backing?.dispose();
  }
}
