import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { TOP_K } from '../../primitives/sorting/top-k.js';
import { op } from '../../runtime/op.js';
import { toBoolean, toCount } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { alongAxis } from '../support/lists.js';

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
    const [values, indices] = TOP_K([source], { axis, k: count, largest });
    return { values: wrap(values), indices: wrap(indices) };
  },
);
