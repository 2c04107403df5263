import { hullOf, NO_BYTES, type Span, spansMeet } from '../core/span.js';
import type { Storage } from '../core/storage.js';

/** The storages that have borrowed one block, each with the bytes that it reads. */
export class Borrowers {
  readonly #spans = new Map<Storage, readonly Span[]>();
  /** It has every borrowed byte, so an append need not look at each of thousands of jobs. */
  #hull = NO_BYTES;

  get isEmpty(): boolean {
    return this.#spans.size === 0;
  }

  has(storage: Storage): boolean {
    return this.#spans.has(storage);
  }

  add(borrower: Storage, spans: readonly Span[]): void {
    this.#spans.set(borrower, spans);
    this.#hull = spans.reduce(hullOf, this.#hull);
  }

  remove(borrower: Storage): void {
    this.#spans.delete(borrower);
  }

  /** Whether any of them reads one of these bytes. */
  read(span: Span): boolean {
    if (!spansMeet(this.#hull, span)) return false;
    let hull = NO_BYTES;
    for (const spans of this.#spans.values()) {
      for (const borrowed of spans) {
        if (spansMeet(borrowed, span)) return true;
        hull = hullOf(hull, borrowed);
      }
    }
    // Borrowers that have left may have made it wider than it need be.
    this.#hull = hull;
    return false;
  }
}
