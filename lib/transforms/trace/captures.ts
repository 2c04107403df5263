// A compiled function is traced once and replayed, so what it read from its closure may go out of
// date. The values in captured arrays are read at each call; this watches the rest.

import type { TypedArray } from '../../../types/dtype.js';
import { errorIn, show } from '../../core/errors.js';
import { isDisposed, type NDArray, peekView } from '../../core/ndarray.js';
import type { Storage } from '../../core/storage.js';

/** By index, since iterating over a detached typed array throws. */
function listOf(values: TypedArray): unknown[] {
  return Array.from({ length: values.length }, (_, at) => values[at]);
}

function holds(values: TypedArray, list: readonly unknown[]): boolean {
  return values.length === list.length && list.every((each, at) => each === values[at]);
}

function failChanged(before: readonly unknown[], after: TypedArray): never {
  const change = `has changed from ${show(before)} to ${show(listOf(after))} since the trace`;
  const detail = `a typed array that gives a shape, axis or count ${change}`;
  throw errorIn('compile', 'ERR_ND_TRACE', `${detail}; pass its numbers as a list argument`);
}

/** Views of captured memory that a traced function made. They outlive the trace. */
const madeInTraces = new WeakSet<NDArray>();

export class Captures {
  readonly #arrays = new Set<NDArray>();
  /** Disposed arrays whose memory an earlier trace still holds. */
  readonly #outlived = new Set<NDArray>();
  /** Typed arrays that ops read as plain numbers, with those numbers. */
  readonly #numbers = new Map<TypedArray, unknown[]>();
  /** Buffers that can grow, with their lengths. A typed array may grow with its buffer. */
  readonly #growable = new Map<ArrayBufferLike, number>();

  /** `earlier` belongs to the trace that this one replaces. */
  constructor(earlier?: Captures) {
    for (const x of earlier ? earlier.#arrays : []) if (isDisposed(x)) this.#outlived.add(x);
  }

  /** Returns whether the array may be read although it was disposed. */
  noteArray(x: NDArray): boolean {
    this.#arrays.add(x);
    return this.#outlived.has(x);
  }

  noteNumbers(values: TypedArray): void {
    this.#numbers.set(values, []);
  }

  noteStorage(storage: Storage): void {
    if (storage.isPrivate) return;
    const buffer: ArrayBufferLike & { resizable?: boolean; growable?: boolean } =
      storage.forReading().bytes.buffer;
    if (buffer.resizable || buffer.growable) this.#growable.set(buffer, buffer.byteLength);
  }

  /** Takes on the captures of a compiled function that this one calls. */
  include(inner: Captures): void {
    for (const x of inner.#arrays) {
      this.#arrays.add(x);
      if (isDisposed(x)) this.#outlived.add(x);
    }
    for (const values of inner.#numbers.keys()) this.noteNumbers(values);
    for (const [buffer, byteLength] of inner.#growable) this.#growable.set(buffer, byteLength);
  }

  /**
   * Ends the trace, in which the function `made` these arrays. What it has itself disposed or
   * changed is no news later.
   */
  seal(made: readonly NDArray[]): void {
    for (const x of made) madeInTraces.add(x);
    for (const x of this.#arrays) {
      if (isDisposed(x) && !this.#outlived.has(x)) this.#arrays.delete(x);
    }
    this.#outlived.clear();
    for (const values of this.#numbers.keys()) this.#numbers.set(values, listOf(values));
  }

  /** Whether the function got each storage from an array that was made outside. */
  cameAsArrays(storages: readonly Storage[]): boolean {
    const outside = [...this.#arrays].filter((x) => !madeInTraces.has(x));
    const known = new Set(outside.map((x) => peekView(x)?.storage));
    return storages.every((storage) => known.has(storage));
  }

  /**
   * False if the function must be traced again. A variable that held a disposed array may hold
   * another now, and a typed array of numbers may be one that the function fills for itself.
   */
  areCurrent(): boolean {
    if (this.#arrays.size + this.#numbers.size + this.#growable.size === 0) return true;
    for (const x of this.#arrays) if (isDisposed(x)) return false;
    for (const [buffer, length] of this.#growable) if (buffer.byteLength > length) return false;
    for (const [values, before] of this.#numbers) if (!holds(values, before)) return false;
    return true;
  }

  /** Throws if a typed array of numbers differs even now that the function has run again. */
  requireNumbersOf(earlier: Captures): void {
    for (const [values, before] of earlier.#numbers) {
      if (this.#numbers.has(values) && !holds(values, before)) failChanged(before, values);
    }
  }
}
