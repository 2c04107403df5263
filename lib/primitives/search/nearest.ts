import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitiveOfSeveral } from '../support/define.js';

export const NEAREST_METRICS = ['dot', 'cosine', 'euclidean', 'sqeuclidean', 'hamming'] as const;

type Metric = (typeof NEAREST_METRICS)[number];

const KERNEL = kernel<{ metric: Metric }>('nearest');

const asMatrix = (x: View): View => (x.rank === 1 ? x.withNewAxes([0]) : x);

/**
 * The scores and indices of the `k` best rows for each query. The inputs are the queries, `[d]` or
 * `[q, d]`, and the rows, `[n, d]`. After them may come `n` float scales, and then `n` bools that say
 * which rows are allowed. Scores are summed as `dtype`.
 */
export const NEAREST = primitiveOfSeveral<{ k: number; metric: Metric; dtype: DTypeInfo }>({
  name: 'nearest',
  results([queries], { k, dtype }) {
    const shape = queries.rank === 1 ? [k] : [queries.shape[0], k];
    return [
      { shape, dtype },
      { shape, dtype: dtypes.int64 },
    ];
  },
  lower: (targets, [queries, ...others], { metric }) =>
    emit(KERNEL, targets.map(asMatrix), [asMatrix(queries), ...others], { metric }),
});
