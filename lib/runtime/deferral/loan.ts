// A deferred result reads its operands later, and must find them as they were. So it takes a loan of
// each operand's storage, and a write to bytes that were lent first settles the loan.
//
// A storage knows its loan but not the results behind it. Most of those are dropped with no word to
// us, and a long-lived array must not keep them, or their other operands, from the collector.

import { extentOf } from '../../core/extent.js';
import { contains, hullOf, NO_BYTES, type Span, spansMeet } from '../../core/span.js';
import type { View } from '../../core/view.js';
import type { BufferStorage, Lien } from '../../memory/storage.js';

/** Starting a copy takes about as long as copying this many bytes. */
const BYTES_PER_COPY = 4096;
/** Keeping an operand listed through one write costs about as much as copying this many bytes. */
const BYTES_PER_ENTRY = 2048;

/** An operand, as its loan sees it. */
export interface Debtor {
  readonly isOnLoan: boolean;
  /** Only the loan sets it. */
  isListed: boolean;
  /** Copies its elements, and leaves the loan. */
  takeSnapshot(): void;
}

interface Entry {
  readonly debtor: Debtor;
  readonly span: Span;
  /** That of a snapshot, in bytes. */
  readonly cost: number;
}

/**
 * All that deferred results have read of one storage. Operands are *listed* while copying each of
 * them would cost less than copying the whole storage. Of the others it knows only the span that
 * holds them all, and a write there makes the storage move.
 */
export class Loan implements Lien {
  /** Holds the values that were lent: the lender itself, until that has to move. */
  storage: BufferStorage;
  #listed: Entry[] = [];
  #listedCost = 0;
  #listedSpan = NO_BYTES;
  #unlisted = 0;
  #unlistedSpan = NO_BYTES;
  #unreturned = 0;

  constructor(lender: BufferStorage) {
    lender.retain();
    lender.lien = this;
    this.storage = lender;
  }

  /** `view` has the debtor's elements, each once. */
  add(debtor: Debtor, view: View): void {
    const { byteLength } = this.storage;
    const span = extentOf(view);
    const cost = view.size * view.dtype.itemSize + BYTES_PER_COPY;
    this.#unreturned++;
    if (cost >= byteLength || contains(this.#unlistedSpan, span)) {
      this.#addUnlisted(debtor, span);
      return;
    }
    this.#addListed({ debtor, span, cost });
    if (this.#listedCost >= byteLength) this.#unlistLargest(byteLength / 2);
  }

  remove({ isListed }: Debtor): void {
    if (!isListed && --this.#unlisted === 0) this.#unlistedSpan = NO_BYTES;
    if (--this.#unreturned > 0) return;
    this.storage.lien = undefined;
    this.storage.dispose();
  }

  takesBlockFor(written: Span): boolean {
    return spansMeet(this.#unlistedSpan, written);
  }

  settle(written: Span): void {
    if (this.takesBlockFor(written)) this.#takeBlock();
    else if (spansMeet(this.#listedSpan, written)) this.#takeSnapshots(written);
  }

  #takeSnapshots(written: Span): void {
    // A long list would slow every write, so it also loses what is cheaper to copy than to scan it.
    const scanCost = this.#listed.length * BYTES_PER_ENTRY;
    const due = this.#listed.filter(
      ({ span, cost }) => cost < scanCost || spansMeet(span, written),
    );
    if (due.length === 0) return;
    for (const { debtor } of due) debtor.takeSnapshot();
    for (const entry of this.#takeListed()) this.#addListed(entry);
  }

  #takeBlock(): void {
    const lender = this.storage;
    this.storage = lender.borrow() as BufferStorage;
    lender.lien = undefined;
    lender.hasMovedForLien = true;
    lender.dispose();
  }

  #addListed(entry: Entry): void {
    entry.debtor.isListed = true;
    this.#listed.push(entry);
    this.#listedCost += entry.cost;
    this.#listedSpan = hullOf(this.#listedSpan, entry.span);
  }

  #addUnlisted(debtor: Debtor, span: Span): void {
    debtor.isListed = false;
    this.#unlisted++;
    this.#unlistedSpan = hullOf(this.#unlistedSpan, span);
  }

  /** Empties the list, and returns the entries that are still on loan. */
  #takeListed(): Entry[] {
    const entries = this.#listed.filter(({ debtor }) => debtor.isOnLoan);
    this.#listed = [];
    this.#listedCost = 0;
    this.#listedSpan = NO_BYTES;
    return entries;
  }

  /** Keeps the small ones, such as rows that have just been appended and are being scaled in place. */
  #unlistLargest(mostCost: number): void {
    for (const entry of this.#takeListed().sort((a, b) => a.cost - b.cost)) {
      if (this.#listedCost + entry.cost <= mostCost) this.#addListed(entry);
      else this.#addUnlisted(entry.debtor, entry.span);
    }
  }
}
