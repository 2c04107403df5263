// A deferred result reads its operands later, and must find them as they were. So it takes a loan of
// each operand's storage, and a write to that storage first settles the loan.
//
// A storage knows its loan but not the results behind it. Most of those are dropped with no word to
// us, and a long-lived array must not keep them, or their other operands, from the collector.

import { withoutRepeats } from '../../core/extent.js';
import type { View } from '../../core/view.js';
import { BufferStorage, type Lien } from '../../memory/storage.js';
import { packedCopy } from '../packed-copy.js';

/** Starting a copy takes about as long as copying this many bytes. */
const BYTES_PER_COPY = 4096;

/** The same elements in private memory, whose one reference the caller holds. */
function snapshotOf(view: View): View {
  const source = withoutRepeats(view);
  const copy = packedCopy(source);
  return source === view ? copy : copy.broadcastTo(view.shape);
}

/** All that deferred results have read of one storage since it was last written. */
class Loan implements Lien {
  /** Holds the values that were lent: the lender itself, until that is written. */
  storage: BufferStorage;
  /** Listed only while copying each would cost less than copying the whole storage. */
  #operands: Operand[] | undefined = [];
  #bytes = 0;
  #unreturned = 0;

  constructor(lender: BufferStorage) {
    lender.retain();
    lender.lien = this;
    this.storage = lender;
  }

  get isOnWhole(): boolean {
    return this.#operands === undefined;
  }

  add(operand: Operand, { size, dtype }: View): void {
    this.#unreturned++;
    this.#bytes += size * dtype.itemSize + BYTES_PER_COPY;
    if (this.#bytes >= this.storage.byteLength) this.#operands = undefined;
    this.#operands?.push(operand);
  }

  remove(): void {
    if (--this.#unreturned > 0) return;
    this.storage.lien = undefined;
    this.storage.dispose();
  }

  settle(): void {
    if (this.#operands !== undefined) {
      for (const operand of this.#operands) operand.takeSnapshot();
      return;
    }
    const lender = this.storage;
    this.storage = lender.borrow() as BufferStorage;
    lender.lien = undefined;
    lender.hasMovedForLien = true;
    lender.dispose();
  }
}

/** Whether nothing but an op can change the view's elements, so that they can be lent. */
function canLend({ storage }: View): boolean {
  return storage.isPrivate && storage instanceof BufferStorage;
}

/** Whether keeping an input's values is likely to cost less than storing a result of that size. */
export function isWorthKeeping(input: View, resultBytes: number): boolean {
  const isLent = canLend(input);
  if (isLent && !(input.storage as BufferStorage).hasMovedForLien) return true;
  const bytes = withoutRepeats(input).size * input.dtype.itemSize;
  // An array that was written under a loan probably will be again. Any other is copied at once.
  return isLent ? bytes < 2 * resultBytes : 2 * bytes <= resultBytes;
}

/** An input of a deferred result, which keeps the values that it had at the call. */
export class Operand {
  #view: View;
  /** Without one, the view is a snapshot, or has been released. */
  #loan: Loan | undefined;

  /** Takes a snapshot if the view cannot be lent. */
  constructor(view: View) {
    if (canLend(view)) {
      const lender = view.storage as BufferStorage;
      this.#view = view;
      this.#loan = (lender.lien as Loan | undefined) ?? new Loan(lender);
      this.#loan.add(this, withoutRepeats(view));
    } else {
      this.#view = snapshotOf(view);
    }
  }

  get view(): View {
    const storage = this.#loan?.storage;
    if (storage !== undefined && storage !== this.#view.storage) {
      this.#view = this.#view.over(storage);
    }
    return this.#view;
  }

  takeSnapshot(): void {
    if (this.#loan === undefined) return;
    const snapshot = snapshotOf(this.#view);
    this.release();
    this.#view = snapshot;
  }

  release(): void {
    if (this.#loan === undefined) this.#view.storage.dispose();
    else this.#loan.remove();
    this.#loan = undefined;
  }
}
