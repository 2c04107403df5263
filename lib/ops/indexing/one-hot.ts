import type { DType } from '../../../types/dtype.js';
import { dtypes, toOptionalDType } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { checkRank } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { putInLanes } from '../../primitives/indexing/scatter.js';
import { scalarView } from '../../primitives/support/constants.js';
import { withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis, toCount } from '../support/arguments.js';
import { toIndexArray } from './positions.js';

export interface OneHotOptions<D extends DType = DType> {
  /** The place of the new axis in the result. @default -1 */
  axis?: number;
  /** The dtype of the result. @default 'float64' */
  dtype?: D;
}

/**
 * Adds an axis of size `depth`, with 1 at each id and 0 elsewhere. An id outside it throws.
 * @example nd.oneHot([2, 0], 3) // => [[0, 0, 1], [1, 0, 0]]
 */
export const oneHot = op(
  'oneHot',
  <D extends DType = 'float64'>(
    ids: ArrayLike,
    depth: number,
    options?: OneHotOptions<D>,
  ): NDArray<NoInfer<D>> => {
    const { axis: along = -1, dtype: name } = readOptions(options, ['axis', 'dtype']);
    const dtype = toOptionalDType(name) ?? dtypes.float64;
    const picks = toIndexArray(ids, 'ids');
    checkRank(picks.rank + 1);
    const axis = toAxis(along, picks.rank + 1);
    const result = zerosView(picks.shape.toSpliced(axis, 0, toCount(depth, 'depth')), dtype);
    const hot = withNewAxes(picks, [axis]);
    return wrap(putInLanes(result, hot, scalarView(1, dtype), { axis, mode: 'nonNegative' }));
  },
);
