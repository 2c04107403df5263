import type { Scalar } from '../../../types/dtype.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { Span } from '../../core/span.js';
import type { Exposed, Region, Storage } from '../../core/storage.js';
import { WIDEST_ALIGNMENT } from '../../memory/storage.js';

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
  /** An argument lies wherever the caller's array does, which may differ at each call. */
  isArgument = false;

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

  get isShared(): boolean {
    return this.#backing?.isShared ?? false;
  }

  get isClaimed(): boolean {
    return this.#backing?.isClaimed ?? false;
  }

  get alignment(): number | undefined {
    return this.isArgument ? undefined : (this.#backing?.alignment ?? WIDEST_ALIGNMENT);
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
    if (other === this) return true;
    const isTemporary =
      other instanceof TracedStorage && other.trace === this.trace && !other.isArgument;
    // In a later call, an argument may be any array that the function did not make.
    return this.isArgument ? !isTemporary : !(this.isPrivate || other.isPrivate);
  }

  hasValues(): boolean {
    return this.#backing?.hasValues() ?? false;
  }

  check(): void {
    if (!this.trace.isOpen) this.#values().check();
  }

  evaluate(): void {
    this.#backing?.evaluate();
  }

  read(at: number, dtype: DTypeInfo): Scalar {
    return this.#values().read(at, dtype);
  }

  write(at: number, dtype: DTypeInfo, value: Scalar): void {
    this.#values().write(at, dtype, value);
  }

  fill(byte: number): void {
    this.#values().fill(byte);
  }

  copyFrom(source: Storage, at: number, to?: number, byteLength?: number): void {
    this.#values().copyFrom(source, at, to, byteLength);
  }

  readableBytes(at: number, byteLength: number): Uint8Array {
    return this.#values().readableBytes(at, byteLength);
  }

  writableBytes(at: number, byteLength: number): Uint8Array {
    return this.#values().writableBytes(at, byteLength);
  }

  borrow(spans?: readonly Span[]): Storage | undefined {
    return this.#values().borrow(spans);
  }

  stamp(): object | undefined {
    return this.#values().stamp();
  }

  hasBufferToItself(): boolean {
    return this.#backing?.hasBufferToItself() ?? false;
  }

  forReading(): Region {
    return this.#values().forReading();
  }

  forWriting(begin: number, end: number): Region {
    return this.#values().forWriting(begin, end);
  }

  expose(): Exposed {
    return this.#values().expose();
  }

  retain(): void {
    this.#references++;
  }

  dispose(): void {
    if (--this.#references === 0) this.#backing?.dispose();
  }
}
