import type { DTypeOf } from '../../types/promotion.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { wrap } from '../memory/scope.js';
import { toIndexArray } from '../ops/indexing/positions.js';
import { toView } from '../ops/support/convert.js';
import { takeSlices } from '../primitives/indexing/gather.js';
import { op } from '../runtime/op.js';

/**
 * The rows of the matrix `weight` at `ids`, in its dtype. The result has the shape of `ids` and one
 * more axis. A negative id throws, as does one that is too large.
 * @example nd.nn.embedding([2, 0], [[1, 2], [3, 4], [5, 6]]) // => [[5, 6], [1, 2]]
 */
export const embedding = op(
  'nn.embedding',
  <W extends ArrayLike>(ids: ArrayLike, weight: W): NDArray<DTypeOf<W>> => {
    const indices = toIndexArray(ids, 'ids');
    const table = toView(weight);
    if (table.rank !== 2) {
      const shapes = `${showShape(table.shape)}, for ids of shape ${showShape(indices.shape)}`;
      fail('ERR_ND_SHAPE', `weight must be a matrix, got shape ${shapes}`);
    }
    return wrap(takeSlices(table, indices, 0, { mode: 'nonNegative' }));
  },
);
