import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { checkRank, sameShape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { LEXSORT } from '../../primitives/sorting/lexsort.js';
import { withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { toAxis, toList } from '../support/arguments.js';
import { type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView, toViewOfRank } from '../support/convert.js';

export interface LexsortOptions {
  /** The axis of each key to order along. @default -1 */
  axis?: number;
}

/** The keys in a list are not joined, since their common dtype might round some of them. */
function toStacks(keys: unknown): View[] {
  if (!Array.isArray(keys)) return [toViewOfRank(keys, 1)];
  const views = toList(keys, 'keys', (key) => key).map((key) => toView(key));
  return views.map((key) => {
    if (!sameShape(key.shape, views[0].shape)) {
      const shapes = `${showShape(views[0].shape)} and ${showShape(key.shape)}`;
      fail('ERR_ND_SHAPE', `the keys must have one shape, got ${shapes}`);
    }
    checkRank(key.rank + 1);
    return withNewAxes(key, [0]);
  });
}

/**
 * The indices that sort by the last key, with ties settled by the key before it, and so on. `keys`
 * is a list of arrays of one shape and any dtypes, or an array with the keys along its first axis.
 * Elements that tie in every key keep their order.
 * @example nd.lexsort([[9, 4, 0, 4], [1, 5, 1, 4]]) // => [2n, 0n, 3n, 1n]
 */
export const lexsort = op(
  'lexsort',
  (keys: ArrayLike, axisOrOptions?: AxisOr<LexsortOptions>): NDArray<'int64'> => {
    const { axis = -1 } = readAxisOptions<LexsortOptions>(axisOrOptions, undefined, ['axis']);
    const stacks = toStacks(keys);
    if (!stacks[0]?.shape[0]) fail('ERR_ND_SHAPE', 'needs at least one key');
    return wrap(LEXSORT(stacks, { axis: toAxis(axis, stacks[0].rank - 1) }));
  },
);
