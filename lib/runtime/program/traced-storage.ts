import { fail } from '../../core/errors.js';
import type { Region, Storage } from '../../core/storage.js';

/** The storage of an array made during a trace. It has values only if it is backed. */
export class TracedStorage implements Storage {
  readonly byteLength: number;
  readonly trace: { readonly isOpen: boolean };
  #backing: Storage | undefined;
  #references = 1;

  constructor(trace: { readonly isOpen: boolean }, byteLength: number, backing?: Storage) {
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
      ? 'an array has no values yet inside compile or offload; return it and read it afterwards'
      : 'this array was made inside compile or offload and has no values; use the returned result';
    return fail('ERR_ND_TRACE', detail);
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
