// Looking values up in sorted lists.

import { type DTypeInfo, dtypes, isInteger, requireReal } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote } from '../../core/promotion.js';
import { fitsInteger, isWeakInteger } from '../../core/scalar.js';
import { sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { scalarView } from '../../primitives/support/constants.js';
import { flat } from '../../primitives/support/rows.js';
import { allocate, emit } from '../../runtime/emit.js';
import { type Kernel, KernelFamily, kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { toIndexArray } from '../indexing/positions.js';
import { gather, selectSlices } from '../indexing/selection.js';
import { readOptions, toBoolean, toChoice } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { requireList } from '../support/lists.js';
import { sortedList } from './order.js';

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

/** @internal */
export const SEARCHSORTED = kernel('searchsorted');
const DIGITIZE = kernel('digitize');
const ISIN_REAL = kernel('isinReal');
const ISIN_COMPLEX = kernel('isinComplex');
const LESS_EQUAL = new KernelFamily('lessEqual', 2);
const EQUAL = new KernelFamily('equal', 2);
const MULTIPLY = new KernelFamily('multiply', 2);

/** A whole number takes the dtype of the integers it is sought in, which keeps the search exact. */
function toSought(value: unknown, among: DTypeInfo): View {
  const fits = isInteger(among) && isWeakInteger(value) && fitsInteger(value, among);
  return toView(value, fits ? among : undefined);
}

/** @internal Runs a kernel that seeks values in a list, in the operands' common dtype. */
export function lookUp(
  search: Kernel,
  list: View,
  values: View,
  params: readonly number[] = [],
  result: DTypeInfo = dtypes.int64,
): View {
  const dtype = promote(list.dtype, values.dtype);
  const target = allocate(values.shape, result);
  emit(search, [flat(target)], [flat(list, dtype), flat(values, dtype)], params);
  return target;
}

function arrangedBy(list: View, sorter: unknown): View {
  const order = toIndexArray(sorter, 'sorter');
  if (!sameShape(order.shape, list.shape)) {
    fail('ERR_ND_SHAPE', `sorter has shape ${showShape(order.shape)}, not [${list.size}]`);
  }
  return gather(selectSlices(list, order, 0, 'nonNegative'));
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
    return wrap(lookUp(SEARCHSORTED, list, toSought(values, list.dtype), [Number(isRight)]));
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
    return wrap(lookUp(DIGITIZE, edges, values, [Number(isRight)]));
  },
);

/** @internal Whether each of `values` equals one of `members`, or with `invert` none. */
export function membership(values: View, members: View, invert: boolean): View {
  const common = promote(values.dtype, members.dtype);
  // float64 would merge integers, so uint64 meets signed ones as int64, where only the
  // non-negative can match.
  const isMixed = isInteger(values.dtype) && isInteger(members.dtype) && !isInteger(common);
  const dtype = isMixed ? dtypes.int64 : common;
  const sought = flat(values, dtype);
  const list = flat(members, dtype);
  const found =
    dtype.kind === 'complex'
      ? lookUp(ISIN_COMPLEX, sortedList(list), sought, [], dtypes.bool)
      : lookUp(ISIN_REAL, list, sought, [], dtypes.bool);
  if (isMixed) {
    const canMatch = allocate(found.shape, dtypes.bool);
    emit(LESS_EQUAL.get(dtype), [canMatch], [scalarView(0, dtype), sought]);
    emit(MULTIPLY.get(dtypes.bool), [found], [found, canMatch]);
  }
  if (invert) emit(EQUAL.get(dtypes.bool), [found], [found, scalarView(false, dtypes.bool)]);
  return found.reshape(values.shape) as View;
}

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
    return wrap(membership(values, toSought(members, values.dtype), inverts));
  },
);
