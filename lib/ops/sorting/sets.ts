// Arrays of any shape as sets of their elements.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { promote } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { flat } from '../../primitives/support/rows.js';
import { op } from '../../runtime/op.js';
import { flatnonzero } from '../indexing/index.js';
import { joinAlong } from '../shape/join.js';
import { readOptions, toBoolean } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import {
  firstIndicesOf,
  orderedRunsOfList,
  requireEagerSet,
  runsOfList,
  slicesAt,
} from './runs.js';
import { lookUp, membership, SEARCHSORTED } from './search.js';

export interface SetdiffOptions {
  /** Takes the first array as it is, neither sorted nor rid of repeats. @default false */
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

function positionsOf(mask: View): View {
  return viewOf(flatnonzero(wrap(mask)));
}

/**
 * The distinct elements that are in either array, sorted.
 * @example nd.union1d([3, 1], [1, 2]) // => [1, 2, 3]
 */
export const union1d = op(
  'union1d',
  <A extends ArrayLike, B extends ArrayLike>(a: A, b: B): NDArray<Shared<A, B>> => {
    requireEagerSet();
    return wrap(runsOfList(viewOf(joinAlong(toLists(a, b), 0, {})), true).values);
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
    const values = slicesAt(distinct, positionsOf(membership(distinct, lists[1], false)));
    if (!wantsIndices) return wrap(values) as never;
    const [indicesA, indicesB] = lists.map((list) => {
      const runs = orderedRunsOfList(list, true);
      return wrap(slicesAt(firstIndicesOf(runs), lookUp(SEARCHSORTED, runs.values, values, [0])));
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
    return wrap(slicesAt(distinct, positionsOf(membership(distinct, toView(b), true))));
  },
);
