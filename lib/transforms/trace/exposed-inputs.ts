// JavaScript can change a typed array while a function is being traced, and the ops run later. So
// what each op reads of one is copied when the op is recorded.

import { extentOf } from '../../core/extent.js';
import { range } from '../../core/shape.js';
import { contains, lengthOf, type Span } from '../../core/span.js';
import type { Storage } from '../../core/storage.js';
import { View } from '../../core/view.js';
import { Snapshot } from '../../memory/snapshot.js';
import { packedCopy } from '../../runtime/packed-copy.js';

/** Where gaps make up all but this fraction of a view's extent, gathering beats reading them. */
const SPARSE = 1 / 16;

/** A span of a storage, and the snapshot that has its values. */
interface FrozenPart {
  readonly snapshot: Snapshot;
  readonly span: Span;
  /** By this part and those before it, since the last change. */
  readonly copiedBytes: number;
}

function within({ snapshot }: FrozenPart, view: View): View {
  const offset = view.offset + snapshot.shiftFrom(view.storage);
  return new View(snapshot, view.dtype, view.shape, view.strides, offset, false);
}

function freezePart(source: Storage, wanted: Span, copied: number): FrozenPart {
  const shared = Snapshot.share(source, wanted);
  if (shared !== undefined) return { snapshot: shared, span: wanted, copiedBytes: copied };
  // Many overlapping parts, such as the columns of a matrix, share one copy of the whole.
  const span: Span =
    copied + lengthOf(wanted) > source.byteLength ? [0, source.byteLength] : wanted;
  return { snapshot: Snapshot.copy(source, [span]), span, copiedBytes: copied + lengthOf(span) };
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
  readonly #latest = new Map<Storage, FrozenPart>();
  readonly #copies: Storage[] = [];
  readonly #reads: [live: View, frozen: View][] = [];
  /** In all the snapshots so far. */
  frozenBytes = 0;

  /** A view that keeps the values that `view` has now: itself, unless JavaScript can reach it. */
  freeze(view: View): View {
    if (!canChange(view)) return view;
    const extent = extentOf(view);
    let part = this.#latest.get(view.storage);
    const known = part && contains(part.span, extent) ? within(part, view) : undefined;
    if (part === undefined || known === undefined || !haveSameElements(view, known)) {
      const copied = known === undefined ? (part?.copiedBytes ?? 0) : 0;
      part = freezePart(view.storage, extent, copied);
      this.#latest.set(view.storage, part);
      this.#copies.push(part.snapshot);
      this.frozenBytes += lengthOf(part.span);
    }
    const frozen = within(part, view);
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
