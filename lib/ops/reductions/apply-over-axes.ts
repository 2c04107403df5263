import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { toAxis, toIntegers } from '../support/arguments.js';
import { arrayFrom, requireFunction } from '../support/callbacks.js';
import { toView } from '../support/convert.js';

/**
 * Calls `fn(x, axis)` for each of `axes` in turn, each time on the last result. If `fn` drops the
 * axis, it is put back with size 1. As in `scope`, the arrays that `fn` makes are disposed unless it
 * keeps them.
 * @example nd.applyOverAxes(nd.sum, nd.ones([2, 3, 4]), [0, 2]) // => [[[8], [8], [8]]]
 */
export const applyOverAxes = op(
  'applyOverAxes',
  (fn: (x: NDArray, axis: number) => ArrayLike, x: ArrayLike, axes: Integers): NDArray => {
    requireFunction(fn);
    let current = toView(x);
    const { rank } = current;
    for (const axis of toIntegers(axes, 'axes').map((each) => toAxis(each, rank))) {
      const input = wrap(current);
      const result = arrayFrom(() => fn(input, axis));
      if (result.rank !== rank && result.rank !== rank - 1) {
        const shapes = `${showShape(result.shape)} for shape ${showShape(current.shape)}`;
        fail('ERR_ND_SHAPE', `the function returned shape ${shapes}; it may drop only one axis`);
      }
      current = result.rank === rank ? result : withNewAxes(result, [axis]);
    }
    return wrap(current);
  },
);
