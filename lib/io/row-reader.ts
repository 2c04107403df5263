// Reading ranges of rows from one array of a file that stays open.

import type { DTypeInfo } from '../core/dtype.js';
import type { NDArray } from '../core/ndarray.js';
import type { Shape } from '../core/shape.js';
import { wrap } from '../memory/scope.js';
import { fill } from './fill.js';
import type { OpenFiles } from './open-files.js';
import { type Bounds, rowsWithin } from './rows.js';
import {
  byteLengthOf,
  type Elements,
  type LoadableHeader,
  type StoredArray,
  unscopedView,
} from './stored.js';
import type { Progress, Task } from './task.js';
import { UnpackedCopy } from './unpacked.js';

/**
 * A place in the array, kept from one read to the next. A deflated array is quick to read only
 * forwards, so each loop over it has a cursor of its own, which other reads do not move.
 */
export interface Cursor {
  elements?: Elements;
  /** Whether its reads cover every row in turn, so that the last should verify the checksum. */
  readonly readsAll: boolean;
}

/** Its tasks must run one at a time. */
export class RowReader {
  readonly #copy: UnpackedCopy | undefined;

  constructor(
    private readonly files: OpenFiles,
    private readonly stored: StoredArray,
    private readonly header: LoadableHeader,
    readonly dtype: DTypeInfo,
    private readonly progress: Progress,
  ) {
    if (stored.isDeflated && header.order === 'F') {
      this.#copy = new UnpackedCopy(stored, byteLengthOf(header.shape, header.dtype), progress);
    }
  }

  get shape(): Shape {
    return this.header.shape;
  }

  *read(cursor: Cursor, bounds: Bounds): Task<NDArray> {
    this.progress.throwIfAborted();
    const { start, shape } = rowsWithin(this.shape, bounds);
    const view = unscopedView(shape, this.dtype);
    try {
      cursor.elements ??= yield* (this.#copy ?? this.stored).open();
      yield* fill(view, start, this.header, cursor.elements, this.progress);
      const rowsCovered = cursor.readsAll ? start + shape[0] : shape[0];
      if (rowsCovered === this.shape[0]) yield* cursor.elements.verify();
      yield* this.files.checkUnchanged();
      return wrap(view);
    } finally {
      view.storage.dispose();
    }
  }

  *close(): Task<void> {
    yield* this.files.close();
    if (this.#copy !== undefined) yield* this.#copy.close();
  }
}
