import { withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyInto } from '../support/assign.js';
import { ANY_OUT, primitive } from '../support/define.js';

/** Each slice along `axis`, `count` times in a row. */
export const REPEAT = primitive<{ axis: number; count: number }>({
  name: 'repeat',
  writesTo: ANY_OUT,
  result: ([{ shape, dtype }], { axis, count }) => ({
    shape: withEntry(shape, axis, shape[axis] * count),
    dtype,
  }),
  lower(target, [source], { axis, count }) {
    if (target.size === 0) return;
    // The axis of the target is split in two, and the source is broadcast along the inner half.
    const spread = source.withNewAxes([axis + 1]);
    copyInto(target.reshape(withEntry(spread.shape, axis + 1, count)) as View, spread);
  },
});
