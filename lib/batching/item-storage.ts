import { fail } from '../core/errors.js';
import type { Storage } from '../core/storage.js';

export interface MapStatus {
  isOpen: boolean;
}

export function failReadingItem(): never {
  const cause = 'it reads values that differ from item to item, which vmap cannot give';
  return fail('ERR_ND_TRACE', `${cause}; use where() to choose, or return the array`);
}

/**
 * The storage of an array that stands for every item of a batch at once. It has no values of its own,
 * and keeps the batch's storage alive.
 */
export class ItemStorage implements Storage {
  readonly isClaimed = false;
  readonly #batch: Storage;
  readonly #status: MapStatus;

  constructor(batch: Storage, status: MapStatus) {
    this.#batch = batch;
    this.#status = status;
  }

  get byteLength(): number {
    return this.#batch.byteLength;
  }

  get isPrivate(): boolean {
    return this.#batch.isPrivate;
  }

  get isShared(): boolean {
    return this.#batch.isShared;
  }

  get alignment(): number | undefined {
    return this.#batch.alignment;
  }

  hasValues(): boolean {
    return false;
  }

  check(): void {
    if (this.#status.isOpen) this.#batch.check();
    else fail('ERR_ND_TRACE', 'this array escaped from vmap; return it and use the result');
  }

  evaluate(): void {
    this.#batch.evaluate();
  }

  mayOverlap(other: Storage): boolean {
    return other === this || this.#batch.mayOverlap(other);
  }

  hasBufferToItself(): boolean {
    return false;
  }

  retain(): void {
    this.#batch.retain();
  }

  dispose(): void {
    this.#batch.dispose();
  }

  readonly read = failReadingItem;
  readonly write = failReadingItem;
  readonly fill = failReadingItem;
  readonly copyFrom = failReadingItem;
  readonly readableBytes = failReadingItem;
  readonly writableBytes = failReadingItem;
  readonly borrow = failReadingItem;
  readonly stamp = failReadingItem;
  readonly expose = failReadingItem;
  readonly forReading = failReadingItem;
  readonly forWriting = failReadingItem;
}
