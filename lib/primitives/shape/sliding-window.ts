import type { Shape } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { viewPrimitive } from '../support/define.js';

/**
 * A read-only view of every window that has `sizes` along `axes`, with the windows' own axes last.
 * An axis may be named more than once. The windows must fit.
 */
export const SLIDING_WINDOWS = viewPrimitive<{ axes: readonly number[]; sizes: Shape }>({
  name: 'slidingWindows',
  lower(x, { axes, sizes }) {
    const shape: number[] = new Array(x.rank + axes.length);
    const strides: number[] = new Array(shape.length);
    for (let axis = 0; axis < x.rank; axis++) {
      shape[axis] = x.shape[axis];
      strides[axis] = x.strides[axis];
    }
    for (let index = 0; index < axes.length; index++) {
      shape[axes[index]] -= sizes[index] - 1;
      shape[x.rank + index] = sizes[index];
      strides[x.rank + index] = x.strides[axes[index]];
    }
    return new View(x.storage, x.dtype, shape, strides, x.offset, false);
  },
});
