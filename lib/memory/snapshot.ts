// User code can change a buffer that it can reach, or transfer it away, which would free it under a
// job. So a job reads a copy. Jobs that are pending together share a large one, as long as a
// comparison shows that the buffer has not changed, and memory does not grow with their number.

import { lengthOf, type Span } from '../core/span.js';
import type { Storage } from '../core/storage.js';
import { takeBlock } from './allocator.js';
import { BufferStorage, WIDEST_ALIGNMENT } from './storage.js';

const LEAST_SHARED_BYTES = 2 ** 20;
/** A shared snapshot has this much room to spare, so that it can follow an array that grows. */
const SPARE_SHARE = 1 / 8;

/** By the user's buffer, the snapshots that are in use and may still be up to date. */
const shareable = new WeakMap<object, Set<Snapshot>>();

/** A private copy of part of a user's buffer. What it has copied never changes. */
export class Snapshot extends BufferStorage {
  /** Where it starts in the user's buffer. */
  readonly #origin: number;
  /** Those of its own bytes that it can share. */
  #filled: Span = [0, 0];
  #peers: Set<Snapshot> | undefined;

  private constructor(origin: number, byteLength: number) {
    super(takeBlock(byteLength), byteLength, true);
    this.#origin = origin;
  }

  /** Copies those bytes of `source`, which must be in ascending order. The caller disposes it. */
  static copy(source: Storage, spans: readonly Span[]): Snapshot {
    const { handle, bytes, byteOffset } = source.forReading();
    const [begin, end] = [byteOffset + spans[0][0], byteOffset + spans[spans.length - 1][1]];
    const isLarge = end - begin >= LEAST_SHARED_BYTES;
    const spare = isLarge
      ? Math.min(Math.floor((end - begin) * SPARE_SHARE), bytes.byteLength - end)
      : 0;
    const origin = begin - (begin % WIDEST_ALIGNMENT);
    const snapshot = new Snapshot(origin, end + spare - origin);
    const shift = snapshot.shiftFrom(source);
    for (const [from, to] of spans) {
      snapshot.copyFrom(source, from, from + shift, to - from);
      snapshot.#filled = [from + shift, to + shift];
    }
    if (isLarge) {
      snapshot.#peers = (shareable.get(handle) ?? new Set()).add(snapshot);
      shareable.set(handle, snapshot.#peers);
    }
    return snapshot;
  }

  /** One that is in use already, and has the present values of those bytes. The caller disposes it. */
  static share(source: Storage, span: Span): Snapshot | undefined {
    if (lengthOf(span) < LEAST_SHARED_BYTES) return undefined;
    for (const snapshot of shareable.get(source.forReading().handle) ?? []) {
      if (snapshot.#tryToCover(source, span)) return snapshot.borrow();
    }
    return undefined;
  }

  /** What to add to a position in `source` to find the same byte here. */
  shiftFrom(source: Storage): number {
    return source.forReading().byteOffset - this.#origin;
  }

  /** It needs no second storage, and staying in use lets later jobs share it. */
  override borrow(): Snapshot {
    this.retain();
    return this;
  }

  override dispose(): void {
    super.dispose();
    if (this.references === 0) this.#peers?.delete(this);
  }

  /** Compares the part of the span that it has, and copies any that follows. */
  #tryToCover(source: Storage, [begin, end]: Span): boolean {
    const shift = this.shiftFrom(source);
    const [from, to] = [begin + shift, end + shift];
    const [filledFrom, filledTo] = this.#filled;
    if (from < filledFrom || from > filledTo || to > this.byteLength) return false;
    const known = Math.min(to, filledTo) - from;
    if (Buffer.compare(source.readableBytes(begin, known), this.readableBytes(from, known)) !== 0) {
      this.#peers?.delete(this);
      return false;
    }
    if (to > filledTo) {
      this.copyFrom(source, begin + known, filledTo, to - filledTo);
      this.#filled = [filledFrom, to];
    }
    return true;
  }
}
