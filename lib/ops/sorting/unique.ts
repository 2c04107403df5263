import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { flat } from '../../primitives/support/rows.js';
import { reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis, toBoolean } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import {
  countsOf,
  firstIndicesOf,
  inverseOf,
  type OrderedRuns,
  orderedRunsAlong,
  orderedRunsOfList,
  requireEagerSet,
  runsOfList,
} from './runs.js';

export interface UniqueOptions<
  Index extends boolean = boolean,
  Inverse extends boolean = boolean,
  Counts extends boolean = boolean,
> {
  /** Adds `indices`, where each value first occurs. @default false */
  returnIndex?: Index;
  /** Adds `inverseIndices`, the place of each element among the values. @default false */
  returnInverse?: Inverse;
  /** Adds `counts`, how often each value occurs. @default false */
  returnCounts?: Counts;
  /**
   * Finds the distinct slices along this axis. With `null`, it finds the distinct elements.
   * @default null
   */
  axis?: number | null;
  /** Whether NaN elements count as one. Slices that hold a NaN never do. @default true */
  equalNan?: boolean;
}

export interface UniqueAll<D extends DType> {
  values: NDArray<D>;
  /** Where each value first occurs. */
  indices: NDArray<'int64'>;
  /** The place in `values` of each element, or of each slice along `axis`. */
  inverseIndices: NDArray<'int64'>;
  /** How often each value occurs. */
  counts: NDArray<'int64'>;
}

type Field<Wanted, Name extends string> = Wanted extends true
  ? Record<Name, NDArray<'int64'>>
  : unknown;

export type UniqueResult<D extends DType, Index, Inverse, Counts> =
  | ([false, false, false] extends [Index, Inverse, Counts] ? NDArray<D> : never)
  | (true extends Index | Inverse | Counts
      ? { values: NDArray<D> } & Field<Index, 'indices'> &
          Field<Inverse, 'inverseIndices'> &
          Field<Counts, 'counts'>
      : never);

type Found = Pick<UniqueAll<DType>, 'values'> & Partial<UniqueAll<DType>>;

const OPTIONS = ['returnIndex', 'returnInverse', 'returnCounts', 'axis', 'equalNan'] as const;

function findUnique(x: unknown, options: UniqueOptions): Found {
  requireEagerSet();
  const wantsIndices = toBoolean(options.returnIndex, 'returnIndex', false);
  const wantsInverse = toBoolean(options.returnInverse, 'returnInverse', false);
  const wantsCounts = toBoolean(options.returnCounts, 'returnCounts', false);
  const equalNan = toBoolean(options.equalNan, 'equalNan', true);
  const source = toView(x);
  const { axis: given = null } = options;
  const axis = given === null ? null : toAxis(given, source.rank);
  const bySlices = axis !== null && source.rank > 1;

  let ordered: OrderedRuns | undefined;
  if (bySlices) ordered = orderedRunsAlong(source, axis);
  else if (wantsIndices || wantsInverse) ordered = orderedRunsOfList(flat(source), equalNan);
  const runs = ordered ?? runsOfList(flat(source), equalNan);

  const found: Found = { values: wrap(runs.values) };
  if (ordered && wantsIndices) found.indices = wrap(firstIndicesOf(ordered));
  if (ordered && wantsInverse) {
    const inverse = inverseOf(ordered);
    found.inverseIndices = wrap(bySlices ? inverse : reshaped(inverse, source.shape));
  }
  if (wantsCounts) found.counts = wrap(countsOf(runs));
  return found;
}

/**
 * The distinct elements, sorted. With a `return…` option they are the `values` of an object.
 * @example nd.unique([3, 1, 3, NaN, NaN]) // => [1, 3, NaN]
 * nd.unique([3, 1, 3], { returnCounts: true }).counts // => [1n, 2n]
 * nd.unique([[1, 2], [0, 5], [1, 2]], { axis: 0 }) // => [[0, 5], [1, 2]]
 */
export const unique = op(
  'unique',
  <
    X extends ArrayLike,
    Index extends boolean = false,
    Inverse extends boolean = false,
    Counts extends boolean = false,
  >(
    x: X,
    options?: UniqueOptions<Index, Inverse, Counts>,
  ): UniqueResult<DTypeOf<X>, NoInfer<Index>, NoInfer<Inverse>, NoInfer<Counts>> => {
    const found = findUnique(x, readOptions<UniqueOptions>(options, OPTIONS));
    return (Object.keys(found).length === 1 ? found.values : found) as never;
  },
);

/**
 * The distinct elements, sorted. As the Array API asks, each NaN is distinct.
 * @example nd.uniqueValues([3, 1, 3, NaN, NaN]) // => [1, 3, NaN, NaN]
 */
export const uniqueValues = op(
  'uniqueValues',
  <X extends ArrayLike>(x: X): NDArray<DTypeOf<X>> =>
    findUnique(x, { equalNan: false }).values as NDArray<DTypeOf<X>>,
);

/**
 * The distinct `values`, sorted, and their `counts`. Each NaN is distinct.
 * @example nd.uniqueCounts([3, 1, 3]).counts // => [1n, 2n]
 */
export const uniqueCounts = op(
  'uniqueCounts',
  <X extends ArrayLike>(x: X): Pick<UniqueAll<DTypeOf<X>>, 'values' | 'counts'> =>
    findUnique(x, { equalNan: false, returnCounts: true }) as UniqueAll<DTypeOf<X>>,
);

/**
 * The distinct `values`, sorted, and the `inverseIndices` that rebuild `x` from them. Each NaN is
 * distinct.
 * @example nd.uniqueInverse([3, 1, 3]).inverseIndices // => [1n, 0n, 1n]
 */
export const uniqueInverse = op(
  'uniqueInverse',
  <X extends ArrayLike>(x: X): Pick<UniqueAll<DTypeOf<X>>, 'values' | 'inverseIndices'> =>
    findUnique(x, { equalNan: false, returnInverse: true }) as UniqueAll<DTypeOf<X>>,
);

/**
 * The distinct `values`, sorted, with `indices`, `inverseIndices` and `counts`. Each NaN is
 * distinct.
 * @example nd.uniqueAll([3, 1, 3]).indices // => [1n, 0n]
 */
export const uniqueAll = op('uniqueAll', <X extends ArrayLike>(x: X): UniqueAll<DTypeOf<X>> => {
  const all = { returnIndex: true, returnInverse: true, returnCounts: true };
  return findUnique(x, { equalNan: false, ...all }) as UniqueAll<DTypeOf<X>>;
});
