// The array is copied to the middle of the result, and the borders are filled one axis at a time.

import type { View } from '../../core/view.js';
import { copyInto } from '../support/assign.js';
import { NO_OUT, primitive } from '../support/define.js';

export type PadMode = 'constant' | 'edge' | 'reflect' | 'symmetric' | 'wrap';

/** Fills `lanes` from `filled` onwards with repeats of what is before, doubling as it goes. */
function continuePeriod(lanes: View, axis: number, filled: number, period: number): void {
  for (let end = filled; end < lanes.shape[axis]; ) {
    const distance = end - (end % period);
    const length = Math.min(distance, lanes.shape[axis] - end);
    copyInto(lanes.slice(axis, end, length), lanes.slice(axis, end - distance, length));
    end += length;
  }
}

/** Fills the border that follows the first `size` slices of `lanes`. */
function extend(lanes: View, axis: number, size: number, mode: Exclude<PadMode, 'constant'>): void {
  const width = lanes.shape[axis] - size;
  if (mode === 'edge' || size === 1) {
    copyInto(lanes.slice(axis, size, width), lanes.slice(axis, size - 1, 1));
  } else if (mode === 'wrap') {
    continuePeriod(lanes, axis, size, size);
  } else {
    const mirrored = mode === 'reflect' ? size - 1 : size;
    const length = Math.min(width, mirrored);
    copyInto(lanes.slice(axis, size, length), lanes.slice(axis, mirrored - 1, length, -1));
    continuePeriod(lanes, axis, size + length, 2 * mirrored);
  }
}

/**
 * The first input with borders. `widths` has the width before and after each axis in turn. For
 * `'constant'`, a second input of shape `[rank, 2]` has the value of each border. No other mode can
 * extend an empty axis.
 */
export const PAD = primitive<{ widths: readonly number[]; mode: PadMode }>({
  name: 'pad',
  writesTo: NO_OUT,
  result: ([{ shape, dtype }], { widths }) => ({
    shape: shape.map((size, axis) => widths[2 * axis] + size + widths[2 * axis + 1]),
    dtype,
  }),
  lower(target, [source, constants], { widths, mode }) {
    const { shape, rank } = source;
    const padded = target.shape;
    /** The target without its borders on the axes from `first` on. */
    const middleFrom = (first: number): View => {
      let skip = 0;
      for (let axis = first; axis < rank; axis++) skip += widths[2 * axis] * target.strides[axis];
      const sizes = shape.map((size, axis) => (axis < first ? padded[axis] : size));
      return target.restride(sizes, target.strides, skip);
    };
    copyInto(middleFrom(0), source);
    for (let axis = 0; axis < rank; axis++) {
      const size = shape[axis];
      const lanes = middleFrom(axis + 1);
      for (let side = 0; side < 2; side++) {
        const width = widths[2 * axis + side];
        if (width === 0 || lanes.size === 0) continue;
        if (mode === 'constant') {
          const value = constants.restride([], [], constants.skipTo(2 * axis + side));
          copyInto(lanes.slice(axis, side * (padded[axis] - width), width), value);
        } else {
          // The border before is the one after, seen backwards.
          const seen = side === 0 ? lanes.slice(axis, padded[axis] - 1, padded[axis], -1) : lanes;
          extend(seen.slice(axis, padded[axis] - size - width, size + width), axis, size, mode);
        }
      }
    }
  },
});
