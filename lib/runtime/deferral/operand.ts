// The inputs of deferred results, which are lent if they can be, and otherwise copied.

import { withoutRepeats } from '../../core/extent.js';
import type { View } from '../../core/view.js';
import { BufferStorage } from '../../memory/storage.js';
import { packedCopy } from '../packed-copy.js';
import { type Debtor, Loan } from './loan.js';

/** The same elements in private memory, whose one reference the caller holds. */
function snapshotOf(view: View): View {
  const source = withoutRepeats(view);
  const copy = packedCopy(source);
  return source === view ? copy : copy.broadcastTo(view.shape);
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
export class Operand implements Debtor {
  isListed = false;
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

  get isOnLoan(): boolean {
    return this.#loan !== undefined;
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
    else this.#loan.remove(this);
    this.#loan = undefined;
  }
}
