// A signal cut into segments that may overlap, and put together again. Each is the other's derivative.

import { asPlainInteger } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { ADD } from '../elementwise/common.js';
import { copyInto } from '../support/assign.js';
import { scalarView } from '../support/constants.js';
import { NO_OUT, primitive, viewPrimitive } from '../support/define.js';

/** `count` runs of `size` along the last axis, the first at `start` and the others `step` apart. */
function runsOf(x: View, start: number, count: number, size: number, step: number): View {
  const stride = x.strides[x.rank - 1];
  const strides = [...x.strides.slice(0, -1), asPlainInteger(step * stride), stride];
  return x.restride([...x.shape.slice(0, -1), count, size], strides, start * stride);
}

/**
 * A read-only view of the last axis as two: the segments that start `step` apart, and the `size`
 * samples of each. At least one must fit.
 */
export const SEGMENTS = viewPrimitive<{ size: number; step: number }>({
  name: 'segments',
  lower(x, { size, step }) {
    const count = asPlainInteger(Math.floor((x.shape[x.rank - 1] - size) / step) + 1);
    return runsOf(x, 0, count, size, step).readOnly();
  },
});

/**
 * The sum of the segments on the last two axes, placed `step` apart in `length` zeros. There must be
 * as many as fit.
 */
export const OVERLAP_ADD = primitive<{ step: number; length: number }>({
  name: 'overlapAdd',
  writesTo: NO_OUT,
  result: ([{ shape, dtype }], { length }) => ({ shape: [...shape.slice(0, -2), length], dtype }),
  lower(target, [segments], { step }) {
    const { dtype, rank } = segments;
    const [count, size] = segments.shape.slice(-2);
    const addAt = (start: number, terms: View): void => {
      const place = runsOf(target, start, terms.shape[rank - 2], terms.shape[rank - 1], step);
      ADD([place, terms], { dtype }, place);
    };
    copyInto(target, scalarView(0, dtype));
    if (target.size === 0) return;
    // Places that are added to at once must not overlap: one segment, or `step` samples of each.
    if (count * step < size) {
      for (let at = 0; at < count; at++) addAt(at * step, segments.slice(rank - 2, at, 1));
      return;
    }
    for (let start = 0; start < size; start += step) {
      addAt(start, segments.slice(rank - 1, start, Math.min(step, size - start)));
    }
  },
});
