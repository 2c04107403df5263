import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { wrapIndex } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { mapRows } from '../../primitives/support/panels.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { toBoolean, toChoice, toIntegers } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { alongAxis } from '../support/lists.js';
import { ARGSORT, sortRows } from './order.js';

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

const PARTITION = kernel('partition');
const ARGPARTITION = kernel('argpartition');
const SORT_OPTIONS = ['axis', 'descending', 'stable', 'kind'] as const;

/** With more ranks to place than this, a sort is as quick. */
const MAX_RANKS = 64;

function readSort(
  x: unknown,
  axisOrOptions?: AxisOr<SortOptions>,
  options?: AfterAxis<SortOptions>,
): [View, number, boolean] {
  const { axis, descending, stable, kind } = readAxisOptions<SortOptions>(
    axisOrOptions,
    options,
    SORT_OPTIONS,
  );
  toBoolean(stable, 'stable', true);
  toChoice(kind, 'kind', KINDS, 'stable');
  const [source, along] = alongAxis(x, axis);
  return [source, along, toBoolean(descending, 'descending', false)];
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
  ): NDArray<DTypeOf<X>> => {
    const [source, axis, descending] = readSort(x, axisOrOptions, options);
    const target = allocate(source.shape, source.dtype);
    mapRows(target, source, [axis], (rows, input) => sortRows(rows, input, descending));
    return wrap(target);
  },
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
  ): NDArray<'int64'> => {
    const [source, axis, descending] = readSort(x, axisOrOptions, options);
    const target = allocate(source.shape, dtypes.int64);
    mapRows(target, source, [axis], (rows, input) =>
      emit(ARGSORT, [rows], [input], [Number(descending)]),
    );
    return wrap(target);
  },
);

function readPartition(
  x: unknown,
  kth: unknown,
  axisOrOptions?: AxisOr<PartitionOptions>,
  options?: AfterAxis<PartitionOptions>,
): [View, number, number[]] {
  const { axis: along } = readAxisOptions<PartitionOptions>(axisOrOptions, options, ['axis']);
  const [source, axis] = alongAxis(x, along);
  const given = toIntegers(kth, 'kth');
  const ranks = source.size === 0 ? [] : given.map((rank) => wrapIndex(rank, source.shape[axis]));
  return [source, axis, ranks.length > 1 ? [...new Set(ranks)].sort((a, b) => a - b) : ranks];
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
  ): NDArray<DTypeOf<X>> => {
    const [source, axis, ranks] = readPartition(x, kth, axisOrOptions, options);
    const selects = source.dtype.kind !== 'complex' && ranks.length <= MAX_RANKS;
    const target = allocate(source.shape, source.dtype);
    mapRows(target, source, [axis], (rows, input) =>
      selects ? emit(PARTITION, [rows], [input], ranks) : sortRows(rows, input),
    );
    return wrap(target);
  },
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
  ): NDArray<'int64'> => {
    const [source, axis, ranks] = readPartition(x, kth, axisOrOptions, options);
    const selects = source.dtype.kind !== 'complex' && ranks.length === 1;
    const target = allocate(source.shape, dtypes.int64);
    mapRows(target, source, [axis], (rows, input) =>
      selects ? emit(ARGPARTITION, [rows], [input], ranks) : emit(ARGSORT, [rows], [input], [0]),
    );
    return wrap(target);
  },
);
