import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes, isInteger } from '../../core/dtype.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { wrapIndex } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { ARGSORT, type SortAttributes } from '../../primitives/sorting/argsort.js';
import {
  ARGPARTITION,
  PARTITION,
  type PartitionAttributes,
} from '../../primitives/sorting/partition.js';
import { SORT } from '../../primitives/sorting/sort.js';
import { castTo } from '../../primitives/support/copy.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { op } from '../../runtime/op.js';
import { toBoolean, toChoice, toIntegers } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { alongAxis } from '../support/lists.js';

const KINDS = ['quicksort', 'mergesort', 'heapsort', 'stable'] as const;

export interface PartitionOptions {
  /** The axis to order along. `null` flattens the array first. @default -1 */
  axis?: number | null;
}

export interface SortOptions extends PartitionOptions {
  /**
   * Whether the largest comes first, so that NaN leads. Equal elements still keep their order.
   * @default false
   */
  descending?: boolean;
  /** Accepted as in NumPy, but changes nothing: every sort is stable. @default true */
  stable?: boolean;
  /** Accepted as in NumPy, but changes nothing: every sort is stable. @default 'stable' */
  kind?: (typeof KINDS)[number];
}

const SORT_OPTIONS = ['axis', 'descending', 'stable', 'kind'] as const;

function sortWith(
  order: Apply<SortAttributes>,
  x: unknown,
  axisOrOptions?: AxisOr<SortOptions>,
  options?: AfterAxis<SortOptions>,
): View {
  const { axis, descending, stable, kind } = readAxisOptions<SortOptions>(
    axisOrOptions,
    options,
    SORT_OPTIONS,
  );
  toBoolean(stable, 'stable', true);
  toChoice(kind, 'kind', KINDS, 'stable');
  const [source, along] = alongAxis(x, axis);
  return order([source], { axis: along, descending: toBoolean(descending, 'descending', false) });
}

/**
 * A sorted copy, along the last axis by default. NaN ranks largest, and complex numbers go by real
 * part, then imaginary part.
 * @example nd.sort([2, NaN, -1]) // => [-1, 2, NaN]
 * nd.sort([[1, 4], [3, 2]], { axis: 0, descending: true }) // => [[3, 4], [1, 2]]
 */
export const sort = op(
  'sort',
  <X extends ArrayLike>(
    x: X,
    axisOrOptions?: AxisOr<SortOptions>,
    options?: AfterAxis<SortOptions>,
  ): NDArray<DTypeOf<X>> => wrap(sortWith(SORT, x, axisOrOptions, options)),
);

/**
 * The indices that would sort the array. Equal elements keep their order.
 * @example nd.argsort([30, 10, 20, 10]) // => [1n, 3n, 2n, 0n]
 */
export const argsort = op(
  'argsort',
  (
    x: ArrayLike,
    axisOrOptions?: AxisOr<SortOptions>,
    options?: AfterAxis<SortOptions>,
  ): NDArray<'int64'> => wrap(sortWith(ARGSORT, x, axisOrOptions, options)),
);

type FitsComplex64 = 'int8' | 'uint8' | 'int16' | 'uint16' | 'complex64';
type SortedComplex = { [D in DType]: D extends FitsComplex64 ? 'complex64' : 'complex128' };

/**
 * A copy sorted along the last axis, as complex numbers. As in NumPy, it is complex64 for that
 * dtype and for integers of up to 16 bits, and otherwise complex128.
 * @example nd.sortComplex([3, { re: 1, im: 2 }, 1]).imag() // => [0, 2, 0]
 */
export const sortComplex = op(
  'sortComplex',
  <X extends ArrayLike>(x: X): NDArray<SortedComplex[DTypeOf<X>]> => {
    const sorted = sortWith(SORT, x);
    const { dtype } = sorted;
    const isNarrow = dtype === dtypes.complex64 || (isInteger(dtype) && dtype.itemSize <= 2);
    return wrap(castTo(sorted, isNarrow ? dtypes.complex64 : dtypes.complex128));
  },
);

function partitionWith(
  order: Apply<PartitionAttributes>,
  x: unknown,
  kth: unknown,
  axisOrOptions?: AxisOr<PartitionOptions>,
  options?: AfterAxis<PartitionOptions>,
): View {
  const { axis: along } = readAxisOptions<PartitionOptions>(axisOrOptions, options, ['axis']);
  const [source, axis] = alongAxis(x, along);
  const given = toIntegers(kth, 'kth');
  const ranks = source.size === 0 ? [] : given.map((rank) => wrapIndex(rank, source.shape[axis]));
  const distinct = ranks.length > 1 ? [...new Set(ranks)].sort((a, b) => a - b) : ranks;
  return order([source], { axis, ranks: distinct });
}

/**
 * A copy with the element at each index `kth` where a sort would put it, none larger before it and
 * none smaller after. The order is otherwise unspecified.
 * @example nd.partition([7, 1, 5, 3, 9], 2).get(2) // => 5
 */
export const partition = op(
  'partition',
  <X extends ArrayLike>(
    x: X,
    kth: Integers,
    axisOrOptions?: AxisOr<PartitionOptions>,
    options?: AfterAxis<PartitionOptions>,
  ): NDArray<DTypeOf<X>> => wrap(partitionWith(PARTITION, x, kth, axisOrOptions, options)),
);

/**
 * The indices that would partition the array around each index `kth`.
 * @example nd.argpartition([7, 1, 5, 3, 9], 2).get(2) // => 2n
 */
export const argpartition = op(
  'argpartition',
  (
    x: ArrayLike,
    kth: Integers,
    axisOrOptions?: AxisOr<PartitionOptions>,
    options?: AfterAxis<PartitionOptions>,
  ): NDArray<'int64'> => wrap(partitionWith(ARGPARTITION, x, kth, axisOrOptions, options)),
);
