// JavaScript can change a typed array while a function is being traced, and the ops run later. So
// what each op reads of one is copied when the op is recorded.

import { extentOf } from '../../core/extent.js';
import { range } from '../../core/shape.js';
import type { Storage } from '../../core/storage.js';
import { View } from '../../core/view.js';
import { BufferStorage, WIDEST_ALIGNMENT } from '../../memory/storage.js';
import { packedCopy } from '../../runtime/packed-copy.js';

/** Where gaps make up all but this fraction of a view's extent, gathering beats reading them. */
const SPARSE = 1 / 16;

/** A private copy of a storage's bytes from `begin` on. */
interface Snapshot {
  readonly storage: Storage;
  readonly begin: number;
  /** By this snapshot and those before it, since the last change. */
  readonly copiedBytes: number;
}

function within({ storage, begin }: Snapshot, view: View): View {
  return new View(storage, view.dtype, view.shape, view.strides, view.offset - begin, false);
}

function covers({ storage, begin }: Snapshot, [from, to]: readonly number[]): boolean {
  return from >= begin && to <= begin + storage.byteLength;
}

function takeSnapshot(source: Storage, [from, to]: readonly number[], copied: number): Snapshot {
  // Many overlapping parts, such as the columns of a matrix, share one copy of the whole.
  const isWhole = copied > 0 && copied + to - from > source.byteLength / 2;
  const begin = isWhole ? 0 : from - (from % WIDEST_ALIGNMENT);
  const byteLength = (isWhole ? source.byteLength : to) - begin;
  const storage = BufferStorage.take(byteLength);
  storage.copyFrom(source, begin);
  return { storage, begin, copiedBytes: copied + byteLength };
}

function spanOf(view: View): Uint8Array {
  const [begin, end] = extentOf(view);
  return view.storage.readableBytes(begin, end - begin);
}

function haveSameBytes(a: View, b: View): boolean {
  return Buffer.compare(spanOf(a), spanOf(b)) === 0;
}

/** Of two views that differ only in where they start. Their gaps do not count. */
function haveSameElements(first: View, second: View): boolean {
  const axes = range(first.rank).filter((axis) => first.strides[axis] !== 0);
  const views = [first.permute(axes), second.permute(axes)];
  const { dtype, size } = views[0];
  const density = (size * dtype.itemSize) / spanOf(first).length;
  if (density > SPARSE && haveSameBytes(first, second)) return true;
  if (density >= 1) return false;
  const [a, b] = views.map(packedCopy);
  const isSame = haveSameBytes(a, b);
  a.storage.dispose();
  b.storage.dispose();
  return isSame;
}

function canChange({ storage, size }: View): boolean {
  if (storage.isPrivate || size === 0 || !storage.hasValues()) return false;
  // Shared memory is read live.
  return !storage.isShared;
}

export class ExposedInputs {
  readonly #latest = new Map<Storage, Snapshot>();
  readonly #copies: Storage[] = [];
  readonly #reads: [live: View, frozen: View][] = [];

  /** A view that keeps the values that `view` has now: itself, unless JavaScript can reach it. */
  freeze(view: View): View {
    if (!canChange(view)) return view;
    const extent = extentOf(view);
    let snapshot = this.#latest.get(view.storage);
    const known = snapshot && covers(snapshot, extent) ? within(snapshot, view) : undefined;
    if (snapshot === undefined || known === undefined || !haveSameElements(view, known)) {
      const copied = known === undefined ? (snapshot?.copiedBytes ?? 0) : 0;
      snapshot = takeSnapshot(view.storage, extent, copied);
      this.#latest.set(view.storage, snapshot);
      this.#copies.push(snapshot.storage);
    }
    const frozen = within(snapshot, view);
    this.#reads.push([view, frozen]);
    return frozen;
  }

  /** Whether any op would now read other values than when it was recorded. */
  get hasChanged(): boolean {
    return this.#reads.some(([live, frozen]) => canChange(live) && !haveSameElements(live, frozen));
  }

  release(): void {
    for (const storage of this.#copies.splice(0)) storage.dispose();
    this.#latest.clear();
    this.#reads.length = 0;
  }
}
