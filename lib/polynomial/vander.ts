import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { cumulativeProd } from '../ops/reductions/cumulative.js';
import { readOptions, toBoolean, toCount } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { requireList } from '../ops/support/lists.js';
import { BLANK } from '../primitives/creation/blank.js';
import { castTo, copyOf } from '../primitives/support/copy.js';
import { broadcasted, sliced, transposed } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { type WideOf, wideDType } from './coefficients.js';

export interface VanderOptions {
  /** The number of columns. @default The length of `x` */
  N?: number;
  /** Whether the powers rise from left to right. @default false */
  increasing?: boolean;
}

/** @internal A row for each power of the list `x`, of which there is at least one. */
export function powersOf(x: View, count: number, isIncreasing = false): View {
  const factors = wrap(broadcasted(x, [count - 1, x.size]));
  const rising = viewOf(cumulativeProd(factors, { axis: 0, includeInitial: true }));
  return isIncreasing ? rising : sliced(rising, 0, count - 1, count, -1);
}

/**
 * The Vandermonde matrix, which has the powers of each element of `x` as a row, down to power 0.
 * @example nd.vander([1, 2, 3]) // => [[1, 1, 1], [4, 2, 1], [9, 3, 1]]
 */
export const vander = op(
  'vander',
  <X extends ArrayLike>(x: X, options?: VanderOptions): NDArray<WideOf<X>> => {
    const { N, increasing } = readOptions(options, ['N', 'increasing']);
    const isIncreasing = toBoolean(increasing, 'increasing', false);
    const points = requireList(toView(x), 'x');
    const count = N === undefined ? points.size : toCount(N, 'N');
    const dtype = wideDType(points.dtype);
    if (count === 0) return wrap(BLANK([], { shape: [points.size, 0], dtype }));
    return wrap(copyOf(transposed(powersOf(castTo(points, dtype), count, isIncreasing))));
  },
);
