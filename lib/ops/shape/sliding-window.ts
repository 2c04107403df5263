import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { range } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { SLIDING_WINDOWS } from '../../primitives/shape/sliding-window.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis, toIntegers, toShape } from '../support/arguments.js';
import { toView } from '../support/convert.js';

export interface SlidingWindowOptions {
  /** The axis for each size in `window`, or `null` for every axis in turn. @default null */
  axis?: Integers | null;
}

/**
 * A read-only view of every window of shape `window`, along the given axes or all of them. The
 * windows' own axes come last.
 * @example nd.slidingWindowView([1, 2, 3, 4], 3) // => [[1, 2, 3], [2, 3, 4]]
 */
export const slidingWindowView = op(
  'slidingWindowView',
  <X extends ArrayLike>(
    x: X,
    window: Integers,
    options?: SlidingWindowOptions,
  ): NDArray<DTypeOf<X>> => {
    const { axis = null } = readOptions(options, ['axis']);
    const view = toView(x);
    const sizes = toShape(window, 'window');
    const given = axis === null ? range(view.rank) : toIntegers(axis, 'axis');
    if (given.length !== sizes.length) {
      fail('ERR_ND_SHAPE', `window ${showShape(sizes)} does not match ${given.length} axes`);
    }
    const axes = given.map((each) => toAxis(each, view.rank));
    const counts = view.shape.slice();
    for (const [index, each] of axes.entries()) {
      if (sizes[index] > counts[each]) {
        fail('ERR_ND_SHAPE', `window ${showShape(sizes)} exceeds shape ${showShape(view.shape)}`);
      }
      counts[each] -= sizes[index] - 1;
    }
    return wrap(SLIDING_WINDOWS(view, { axes, sizes }));
  },
);
