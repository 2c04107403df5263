import { dtypes } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { rampView } from '../../primitives/creation/ranges.js';
import { onAllAxes } from '../../primitives/indexing/picks.js';
import { putAt } from '../../primitives/indexing/scatter.js';
import { diagonalView } from '../../primitives/shape/diagonal.js';
import { copyInto } from '../../primitives/support/assign.js';
import { op } from '../../runtime/op.js';
import { readOptions, toBoolean } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { cycled } from '../support/cycled.js';
import { writableViewOf } from '../support/output.js';
import { sideOfCube } from './triangle-indices.js';

export interface FillDiagonalOptions {
  /** Whether, in a tall matrix, the diagonal starts again after skipping a row. @default false */
  wrap?: boolean;
}

/**
 * Writes `values`, repeated as needed, on the main diagonal of `x`, and returns `x`. With more than
 * two axes, all must have one size, and the diagonal is where all the indices are equal.
 * @example nd.fillDiagonal(nd.zeros([2, 3]), [5, 6]) // => [[5, 0, 0], [0, 6, 0]]
 */
export const fillDiagonal = op(
  'fillDiagonal',
  <X extends NDArray>(x: X, values: ArrayLike, options?: FillDiagonalOptions): X => {
    const wraps = toBoolean(readOptions(options, ['wrap']).wrap, 'wrap', false);
    const target = writableViewOf(x, 'the array');
    if (target.rank !== 2) sideOfCube(target);
    const source = toView(values, target.dtype);
    if (source.size === 0) return x;
    const [rows, columns] = target.shape;
    if (wraps && rows > columns) {
      const count = Math.ceil(target.size / (columns + 1));
      const places = rampView(count, 0, columns + 1, dtypes.int64);
      putAt([target, places, cycled(source, count)], onAllAxes(2));
    } else {
      let diagonal = target;
      while (diagonal.rank > 1) diagonal = diagonalView(diagonal, 0);
      copyInto(diagonal, cycled(source, diagonal.size));
    }
    return x;
  },
);
