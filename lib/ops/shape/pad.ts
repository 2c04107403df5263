// The array is copied to the middle of the result, and the borders are filled one axis at a time.

import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { broadcastsTo, range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { copyInto } from '../../primitives/support/assign.js';
import { allocate } from '../../runtime/emit.js';
import { op } from '../../runtime/op.js';
import { readOptions, toChoice, toCount } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { readAt } from '../support/read.js';
import { flipped } from './reorder.js';

const MODES = ['constant', 'edge', 'reflect', 'symmetric', 'wrap'] as const;
type Mode = (typeof MODES)[number];

export interface PadOptions {
  /**
   * What fills the borders: `constantValues`, the edge element, a mirror image, or the other end.
   * `'reflect'` mirrors about the edge element, and `'symmetric'` repeats it.
   * @default 'constant'
   */
  mode?: Mode;
  /** For `'constant'`: one value, `[before, after]`, or such a pair for each axis. @default 0 */
  constantValues?: ArrayLike;
}

/** One value, a pair or a pair for each axis, as the last of these. */
function asPairs(view: View, rank: number, what: string): View {
  if (!broadcastsTo(view.shape, [rank, 2])) {
    const forms = `one value, a pair or ${rank} pairs`;
    fail('ERR_ND_SHAPE', `${what} must be ${forms}, got shape ${showShape(view.shape)}`);
  }
  return view.broadcastTo([rank, 2]);
}

/** The widths before and after each axis in turn. */
function toWidths(padWidth: ArrayLike, rank: number): number[] {
  if (typeof padWidth === 'number' && rank > 0) {
    return new Array(2 * rank).fill(toCount(padWidth, 'padWidth'));
  }
  const pairs = asPairs(toView(padWidth), rank, 'padWidth');
  return range(2 * rank).map((at) => toCount(readAt(pairs, pairs.skipTo(at)), 'padWidth'));
}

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
function extend(lanes: View, axis: number, size: number, mode: Exclude<Mode, 'constant'>): void {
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
 * A copy with borders. `padWidth` is one width, `[before, after]`, or such a pair for each axis.
 * @example nd.pad([1, 2, 3], [1, 2]) // => [0, 1, 2, 3, 0, 0]
 * nd.pad([1, 2, 3], 2, { mode: 'reflect' }) // => [3, 2, 1, 2, 3, 2, 1]
 */
export const pad = op(
  'pad',
  <X extends ArrayLike>(x: X, padWidth: ArrayLike, options?: PadOptions): NDArray<DTypeOf<X>> => {
    const { mode: name, constantValues } = readOptions(options, ['mode', 'constantValues']);
    const mode = toChoice(name, 'mode', MODES, 'constant');
    if (mode !== 'constant' && constantValues !== undefined) {
      fail('ERR_ND_ARGUMENT', `mode '${mode}' takes no constantValues`);
    }
    const source = toView(x);
    const { shape, rank, dtype } = source;
    const constants = asPairs(toView(constantValues ?? 0, dtype), rank, 'constantValues');
    const widths = toWidths(padWidth, rank);
    const padded = shape.map((size, axis) => widths[2 * axis] + size + widths[2 * axis + 1]);
    const stretched = shape.findIndex((size, axis) => size === 0 && padded[axis] > 0);
    if (mode !== 'constant' && stretched >= 0) {
      fail('ERR_ND_SHAPE', `mode '${mode}' cannot extend the empty axis ${stretched}`);
    }

    const result = allocate(padded, dtype);
    const middleFrom = (first: number): View => {
      let skip = 0;
      for (let axis = first; axis < rank; axis++) skip += widths[2 * axis] * result.strides[axis];
      const sizes = shape.map((size, axis) => (axis < first ? padded[axis] : size));
      return result.restride(sizes, result.strides, skip);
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
          const seen = side === 0 ? flipped(lanes, axis) : lanes;
          extend(seen.slice(axis, padded[axis] - size - width, size + width), axis, size, mode);
        }
      }
    }
    return wrap(result);
  },
);
