// Looking values up in sorted lists.

import { type DTypeInfo, isInteger, requireReal } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { fitsInteger, isWeakInteger } from '../../core/scalar.js';
import { sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { takeSlices } from '../../primitives/indexing/gather.js';
import { ISIN } from '../../primitives/sorting/membership.js';
import { DIGITIZE, SEARCHSORTED } from '../../primitives/sorting/search.js';
import { op } from '../../runtime/op.js';
import { toIndexArray } from '../indexing/positions.js';
import { readOptions, toBoolean, toChoice } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { requireList } from '../support/lists.js';

export interface SearchsortedOptions {
  /** Whether a value goes before the elements that equal it, or after them. @default 'left' */
  side?: 'left' | 'right';
  /** The indices that sort the list, if it is not sorted itself. @default None */
  sorter?: ArrayLike;
}

export interface DigitizeOptions {
  /** Whether a bin includes its right edge, in place of its left. @default false */
  right?: boolean;
}

export interface IsinOptions {
  /** Whether to mark the elements that are absent instead. @default false */
  invert?: boolean;
  /** Accepted as in NumPy, but changes nothing. @default false */
  assumeUnique?: boolean;
}

/** A whole number takes the dtype of the integers it is sought in, which keeps the search exact. */
function toSought(value: unknown, among: DTypeInfo): View {
  const fits = isInteger(among) && isWeakInteger(value) && fitsInteger(value, among);
  return toView(value, fits ? among : undefined);
}

function arrangedBy(list: View, sorter: unknown): View {
  const order = toIndexArray(sorter, 'sorter');
  if (!sameShape(order.shape, list.shape)) {
    fail('ERR_ND_SHAPE', `sorter has shape ${showShape(order.shape)}, not [${list.size}]`);
  }
  return takeSlices(list, order, 0, { mode: 'nonNegative' });
}

/**
 * The indices at which `values` would go into the ascending list `sorted`.
 * @example nd.searchsorted([1, 2, 2, 5], [2, 9]) // => [1n, 4n]
 * nd.searchsorted([1, 2, 2, 5], 2, { side: 'right' }) // => 3n
 */
export const searchsorted = op(
  'searchsorted',
  (sorted: ArrayLike, values: ArrayLike, options?: SearchsortedOptions): NDArray<'int64'> => {
    const { side, sorter } = readOptions(options, ['side', 'sorter']);
    const isRight = toChoice(side, 'side', ['left', 'right'], 'left') === 'right';
    const given = requireList(toView(sorted), 'the sorted array');
    const list = sorter === undefined ? given : arrangedBy(given, sorter);
    return wrap(SEARCHSORTED([list, toSought(values, list.dtype)], { isRight }));
  },
);

/**
 * The bin of each element: `i` where `bins[i - 1] <= x < bins[i]`. The edges may also decrease.
 * @example nd.digitize([0.2, 6.4, 3], [0, 1, 3, 10]) // => [1n, 3n, 3n]
 */
export const digitize = op(
  'digitize',
  (x: ArrayLike, bins: ArrayLike, options?: DigitizeOptions): NDArray<'int64'> => {
    const isRight = toBoolean(readOptions(options, ['right']).right, 'right', false);
    const edges = requireList(toView(bins), 'bins');
    const values = toSought(x, edges.dtype);
    requireReal(values.dtype);
    requireReal(edges.dtype, 'bins');
    return wrap(DIGITIZE([edges, values], { isRight }));
  },
);

/**
 * Whether each element of `x` equals one of `members`, which may have any shape. NaN equals none.
 * @example nd.isin([[1, 2], [3, 4]], [4, 1]) // => [[true, false], [false, true]]
 */
export const isin = op(
  'isin',
  (x: ArrayLike, members: ArrayLike, options?: IsinOptions): NDArray<'bool'> => {
    const { invert, assumeUnique } = readOptions(options, ['invert', 'assumeUnique']);
    toBoolean(assumeUnique, 'assumeUnique', false);
    const inverts = toBoolean(invert, 'invert', false);
    const values = toView(x);
    return wrap(ISIN([values, toSought(members, values.dtype)], { invert: inverts }));
  },
);
