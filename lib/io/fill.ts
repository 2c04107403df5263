// Reading rows of a stored array into memory, a piece at a time.
//
// The wanted elements lie in the file as evenly spaced runs. In C order, a range of rows is one
// run. In Fortran order the first axis varies fastest, so each column holds a run of its own.

import { sizeOf } from '../core/shape.js';
import type { View } from '../core/view.js';
import { copyInto } from '../primitives/support/assign.js';
import { widenInPlace } from './float8.js';
import { slicesOf } from './pieces.js';
import {
  type Elements,
  type LoadableHeader,
  PIECE_BYTES,
  storedItemSize,
  unscopedView,
} from './stored.js';
import type { Progress, Task } from './task.js';

/** Reading through a gap up to this long is quicker than starting another read after it. */
const MAX_BRIDGED_BYTES = 2 ** 16;

/** Positions and lengths are in elements. */
interface Runs {
  readonly first: number;
  readonly count: number;
  readonly length: number;
  /** From the start of one run to that of the next, in the file. */
  readonly stride: number;
  /** The same once they are read: `stride` if the gaps are read too, and otherwise `length`. */
  readonly pitch: number;
}

function runsOf(header: LoadableHeader, firstRow: number, { shape, size }: View): Runs {
  const rowSize = sizeOf(header.shape.slice(1));
  if (header.order !== 'F' || rowSize === 1) {
    return { first: firstRow * rowSize, count: 1, length: size, stride: size, pitch: size };
  }
  const [length, stride] = [shape[0], header.shape[0]];
  const isBridged = (stride - length) * storedItemSize(header) <= MAX_BRIDGED_BYTES;
  return { first: firstRow, count: rowSize, length, stride, pitch: isBridged ? stride : length };
}

/** The next `size` elements after `done` of them. They must be whole runs, or lie within one. */
function partOf(runs: Runs, done: number, size: number): Runs {
  const first = runs.first + Math.floor(done / runs.length) * runs.stride + (done % runs.length);
  const length = Math.min(runs.length, size);
  return { ...runs, first, length, count: size / length };
}

function swapBytes(piece: Uint8Array, width: number): void {
  const bytes = Buffer.from(piece.buffer, piece.byteOffset, piece.length);
  if (width === 2) bytes.swap16();
  else if (width === 4) bytes.swap32();
  else if (width === 8) bytes.swap64();
}

/** Fills `span`, which is packed and has the header's dtype, with the runs at their pitch. */
function* readRuns(
  span: View,
  runs: Runs,
  header: LoadableHeader,
  elements: Elements,
  progress: Progress,
): Task<void> {
  const itemSize = storedItemSize(header);
  const bytes = span.storage.writableBytes(span.offset, span.size * span.dtype.itemSize);
  const stored = bytes.subarray(bytes.length - span.size * itemSize);
  const bytesEach = runs.pitch === runs.stride ? stored.length : runs.length * itemSize;
  for (let at = 0, from = runs.first; at < stored.length; at += bytesEach, from += runs.stride) {
    progress.throwIfAborted();
    yield* elements.readInto(stored.subarray(at, at + bytesEach), from * itemSize);
  }
  if (header.float8 !== undefined) widenInPlace(bytes, header.float8);
  if (header.isBigEndian) swapBytes(bytes, span.dtype.TypedArray.BYTES_PER_ELEMENT);
}

/**
 * Fills `target` with the rows from `firstRow` on. A piece is read straight into place, unless it
 * needs another dtype or layout.
 */
export function* fill(
  target: View,
  firstRow: number,
  header: LoadableHeader,
  elements: Elements,
  progress: Progress,
): Task<void> {
  if (target.size === 0) return;
  const all = runsOf(header, firstRow, target);
  const maxSpan = PIECE_BYTES / Math.max(header.dtype.itemSize, target.dtype.itemSize);
  const inFileOrder = header.order === 'F' ? target.reverseAxes() : target;
  let done = 0;
  for (const piece of slicesOf(inFileOrder, Math.floor(maxSpan * (all.length / all.pitch)))) {
    const runs = partOf(all, done, piece.size);
    const spanSize = (runs.count - 1) * runs.pitch + runs.length;
    if (piece.dtype === header.dtype && piece.isDense() && piece.size === spanSize) {
      yield* readRuns(piece, runs, header, elements, progress);
    } else {
      const span = unscopedView([spanSize], header.dtype);
      try {
        yield* readRuns(span, runs, header, elements, progress);
        const wanted = span.restride([runs.count, runs.length], [runs.pitch, 1]);
        copyInto(piece, wanted.reshape(piece.shape) as View);
      } finally {
        span.storage.dispose();
      }
    }
    done += piece.size;
    yield* progress.advance(piece.size * storedItemSize(header));
  }
}
