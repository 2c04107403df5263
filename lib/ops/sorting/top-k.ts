import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { copyInto } from '../../primitives/support/assign.js';
import { toRows, writeRows } from '../../primitives/support/rows.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { toBoolean, toCount } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { alongAxis } from '../support/lists.js';
import { ARGSORT } from './order.js';

export interface TopKOptions {
  /** The axis to search. `null` flattens the array first. @default -1 */
  axis?: number | null;
  /** Whether to find the largest elements. If false, it finds the smallest. @default true */
  largest?: boolean;
}

export interface TopKResult<D extends DType> {
  values: NDArray<D>;
  indices: NDArray<'int64'>;
}

const TOP_K = kernel('topK');

/** Rows up to this long are sorted whole sooner than they are searched. */
const SHORT_ROW = 16;

function findInRows(indices: View, values: View, rows: View, largest: boolean): void {
  const [k, length] = [values.shape[1], rows.shape[1]];
  if (rows.dtype.kind === 'complex' || length <= SHORT_ROW || k > length / 2) {
    const order = allocate(rows.shape, dtypes.int64);
    emit(ARGSORT, [order, values], [rows], [Number(largest)]);
    copyInto(indices, order.slice(1, 0, k));
  } else emit(TOP_K, [indices, values], [rows], [Number(largest)]);
}

/**
 * The `k` largest elements along an axis, best first, and their indices. Ties go to the lower
 * index, and NaN ranks largest.
 * @example nd.topK([1, 9, 4, 9], 3).values // => [9, 9, 4]
 * nd.topK([1, 9, 4, 9], 2, { largest: false }).indices // => [0n, 2n]
 */
export const topK = op(
  'topK',
  <X extends ArrayLike>(
    x: X,
    k: number | bigint,
    axisOrOptions?: AxisOr<TopKOptions>,
    options?: AfterAxis<TopKOptions>,
  ): TopKResult<DTypeOf<X>> => {
    const given = readAxisOptions<TopKOptions>(axisOrOptions, options, ['axis', 'largest']);
    const largest = toBoolean(given.largest, 'largest', true);
    const count = toCount(k, 'k');
    const [source, axis] = alongAxis(x, given.axis);
    if (count > source.shape[axis]) {
      fail('ERR_ND_VALUE', `k is ${count}, but axis ${axis} has size ${source.shape[axis]}`);
    }
    const values = allocate(source.shape.with(axis, count), source.dtype);
    const indices = allocate(values.shape, dtypes.int64);
    writeRows(values, [axis], (valueRows) =>
      writeRows(indices, [axis], (indexRows) =>
        findInRows(indexRows, valueRows, toRows(source, [axis]), largest),
      ),
    );
    return { values: wrap(values), indices: wrap(indices) };
  },
);
