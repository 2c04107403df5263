// Arrays of any shape as sets of their elements.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { MULTIPLY, NOT_EQUAL } from '../../primitives/elementwise/common.js';
import { takeSlices } from '../../primitives/indexing/gather.js';
import { maskPositions, maskValues } from '../../primitives/indexing/mask.js';
import { CONCATENATE, CONCATENATE_FLAT } from '../../primitives/shape/concatenate.js';
import { ISIN } from '../../primitives/sorting/membership.js';
import { SEARCHSORTED } from '../../primitives/sorting/search.js';
import { sortedList } from '../../primitives/sorting/sort.js';
import { scalarView } from '../../primitives/support/constants.js';
import { flat } from '../../primitives/support/rows.js';
import { sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toBoolean } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { firstIndicesOf, orderedRunsOfList, requireEagerSet, runsOfList } from './runs.js';

export interface SetdiffOptions {
  /** Takes the first array as it is, neither sorted nor rid of repeats. @default false */
  assumeUnique?: boolean;
}

export interface SetxorOptions {
  /** Skips the removal of repeats, which neither array may then have. @default false */
  assumeUnique?: boolean;
}

export interface IntersectOptions<Indices extends boolean = boolean> {
  /** Accepted as in NumPy, but changes nothing. @default false */
  assumeUnique?: boolean;
  /** Makes the result an object that also says where each value first occurs. @default false */
  returnIndices?: Indices;
}

export type Intersection<D extends DType, Indices> = Indices extends true
  ? { values: NDArray<D>; indicesA: NDArray<'int64'>; indicesB: NDArray<'int64'> }
  : NDArray<D>;

type Shared<A, B> = Promote<DTypeOf<A>, DTypeOf<B>>;

function toLists(a: unknown, b: unknown): View[] {
  const views = [toView(a), toView(b)];
  const dtype = promote(views[0].dtype, views[1].dtype);
  return views.map((view) => flat(view, dtype));
}

/** The elements of `list` that are among `members`, or with `invert` those that are not. */
function filtered(list: View, members: View, invert: boolean): View {
  return takeSlices(list, maskPositions(ISIN([list, members], { invert })), 0);
}

/** The elements of a sorted list that equal neither of their neighbours. */
function withoutRepeated(sorted: View): View {
  if (sorted.size === 0) return sorted;
  const pairs = (list: View): View[] => [0, 1].map((at) => sliced(list, 0, at, list.size - 1));
  const dtype = dtypes.bool;
  const end = scalarView(true, dtype);
  const differs = NOT_EQUAL(pairs(sorted), { dtype: sorted.dtype });
  const isBound = CONCATENATE_FLAT([end, differs, end], { dtype });
  return maskValues(MULTIPLY(pairs(isBound), { dtype }), sorted);
}

/**
 * The distinct elements that are in either array, sorted.
 * @example nd.union1d([3, 1], [1, 2]) // => [1, 2, 3]
 */
export const union1d = op(
  'union1d',
  <A extends ArrayLike, B extends ArrayLike>(a: A, b: B): NDArray<Shared<A, B>> => {
    requireEagerSet();
    const lists = toLists(a, b);
    return wrap(runsOfList(CONCATENATE(lists, { axis: 0, dtype: lists[0].dtype }), true).values);
  },
);

/**
 * The distinct elements that are in both arrays, sorted.
 * @example nd.intersect1d([3, 1, 3, 4], [4, 3]) // => [3, 4]
 * nd.intersect1d([3, 1, 3, 4], [4, 3], { returnIndices: true }).indicesB // => [1n, 0n]
 */
export const intersect1d = op(
  'intersect1d',
  <A extends ArrayLike, B extends ArrayLike, Indices extends boolean = false>(
    a: A,
    b: B,
    options?: IntersectOptions<Indices>,
  ): Intersection<Shared<A, B>, Indices> => {
    requireEagerSet();
    const { assumeUnique, returnIndices } = readOptions(options, ['assumeUnique', 'returnIndices']);
    toBoolean(assumeUnique, 'assumeUnique', false);
    const wantsIndices = toBoolean(returnIndices, 'returnIndices', false);
    const lists = toLists(a, b);
    const distinct = runsOfList(lists[0], true).values;
    const values = filtered(distinct, lists[1], false);
    if (!wantsIndices) return wrap(values) as never;
    const [indicesA, indicesB] = lists.map((list) => {
      const runs = orderedRunsOfList(list, true);
      const places = SEARCHSORTED([runs.values, values], { isRight: false });
      return wrap(takeSlices(firstIndicesOf(runs), places, 0));
    });
    return { values: wrap(values), indicesA, indicesB } as never;
  },
);

/**
 * The distinct elements of `a` that are not in `b`, sorted.
 * @example nd.setdiff1d([3, 1, 2, 3], [2]) // => [1, 3]
 */
export const setdiff1d = op(
  'setdiff1d',
  <A extends ArrayLike>(a: A, b: ArrayLike, options?: SetdiffOptions): NDArray<DTypeOf<A>> => {
    requireEagerSet();
    const { assumeUnique } = readOptions(options, ['assumeUnique']);
    const list = flat(toView(a));
    const distinct = toBoolean(assumeUnique, 'assumeUnique', false)
      ? list
      : runsOfList(list, true).values;
    return wrap(filtered(distinct, toView(b), true));
  },
);

/**
 * The distinct elements that are in just one of the arrays, sorted. A NaN in one array does not
 * match a NaN in the other.
 * @example nd.setxor1d([3, 1, 2, 3], [2, 4]) // => [1, 3, 4]
 */
export const setxor1d = op(
  'setxor1d',
  <A extends ArrayLike, B extends ArrayLike>(
    a: A,
    b: B,
    options?: SetxorOptions,
  ): NDArray<Shared<A, B>> => {
    requireEagerSet();
    const { assumeUnique } = readOptions(options, ['assumeUnique']);
    const areDistinct = toBoolean(assumeUnique, 'assumeUnique', false);
    const sets = toLists(a, b).map((list) => (areDistinct ? list : runsOfList(list, true).values));
    return wrap(withoutRepeated(sortedList(CONCATENATE(sets, { axis: 0, dtype: sets[0].dtype }))));
  },
);
