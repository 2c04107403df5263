import type { View } from '../../core/view.js';
import { viewPrimitive } from '../support/define.js';

/** Diagonal `k` as the last axis, in place of the axes `rows` and `columns`. */
const DIAGONAL = viewPrimitive<{ k: number; rows: number; columns: number }>({
  name: 'diagonal',
  lower(x, { k, rows, columns }) {
    const { shape, strides } = x;
    const firstRow = Math.max(-k, 0);
    const firstColumn = Math.max(k, 0);
    const length = Math.max(Math.min(shape[rows] - firstRow, shape[columns] - firstColumn), 0);
    const sizes: number[] = new Array(x.rank - 1);
    const steps: number[] = new Array(x.rank - 1);
    let at = 0;
    for (let axis = 0; axis < x.rank; axis++) {
      if (axis === rows || axis === columns) continue;
      sizes[at] = shape[axis];
      steps[at++] = strides[axis];
    }
    sizes[at] = length;
    steps[at] = strides[rows] + strides[columns];
    const skip = length === 0 ? 0 : firstRow * strides[rows] + firstColumn * strides[columns];
    return x.restride(sizes, steps, skip);
  },
});

/** By default, of the matrices in the last two axes. It is writable if `x` is. */
export function diagonalView(
  x: View,
  k: number,
  rows: number = x.rank - 2,
  columns: number = x.rank - 1,
): View {
  return DIAGONAL(x, { k, rows, columns });
}
