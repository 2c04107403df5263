// The borders of `pad` that are computed from the array, and not just copied.

import { dtypes, isInexact, isInteger } from '../../core/dtype.js';
import { promote, quotientOf, widenHalf } from '../../core/promotion.js';
import { withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { BLANK } from '../../primitives/creation/blank.js';
import { rampView } from '../../primitives/creation/ranges.js';
import { ADD, DIVIDE, MULTIPLY, SUBTRACT } from '../../primitives/elementwise/common.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { MAX, MIN } from '../../primitives/reductions/extrema.js';
import { SUM } from '../../primitives/reductions/sum.js';
import { QUANTILE } from '../../primitives/sorting/quantile.js';
import { copyInto } from '../../primitives/support/assign.js';
import { scalarView } from '../../primitives/support/constants.js';
import { reshaped, sliced } from '../../primitives/support/views.js';
import { flipped } from './reorder.js';

/** One of the two borders of an axis. */
export interface Border {
  /** The array and then the border, along `axis`. For the border before, both run backwards. */
  readonly lanes: View;
  readonly axis: number;
  /** The array's size along `axis`. */
  readonly size: number;
  /** The border's. */
  readonly width: number;
  /** Its place in a list of the borders before and after each axis in turn. */
  readonly index: number;
}

export type BorderWriter = (border: Border) => void;

/** As in NumPy, each axis extends the borders of the axes before it, which fills the corners. */
export function padWith(source: View, widths: readonly number[], write: BorderWriter): View {
  const { shape, rank, dtype } = source;
  const padded = shape.map((size, axis) => widths[2 * axis] + size + widths[2 * axis + 1]);
  const result = BLANK([], { shape: padded, dtype });
  if (result.size === 0) return result;
  /** For each axis, the result without its borders on that axis and the later ones. */
  const middles = [result];
  for (let axis = rank - 1; axis >= 0; axis--) {
    middles.unshift(sliced(middles[0], axis, widths[2 * axis], shape[axis]));
  }
  copyInto(middles[0], source);
  widths.forEach((width, index) => {
    if (width === 0) return;
    const axis = index >> 1;
    const size = shape[axis];
    const seen = index % 2 === 0 ? flipped(middles[axis + 1], axis) : middles[axis + 1];
    const lanes = sliced(seen, axis, padded[axis] - size - width, size + width);
    write({ lanes, axis, size, width, index });
  });
  return result;
}

/** Turns what is filled so far about its last element, which doubles it, until the border is full. */
export function oddReflection(repeatsEdge: boolean): BorderWriter {
  return ({ lanes, axis, size, width }) => {
    const attributes = { dtype: lanes.dtype };
    if (size === 1) {
      copyInto(sliced(lanes, axis, 1, width), sliced(lanes, axis, 0, 1));
      return;
    }
    for (let filled = size; filled < size + width; ) {
      const mirrored = repeatsEdge ? filled : filled - 1;
      const length = Math.min(mirrored, size + width - filled);
      const edge = sliced(lanes, axis, filled - 1, 1);
      const image = sliced(lanes, axis, mirrored - 1, length, -1);
      // Computed apart, since a kernel would copy inputs that lie among its output's rows.
      const turned = SUBTRACT([ADD([edge, edge], attributes), image], attributes);
      copyInto(sliced(lanes, axis, filled, length), turned);
      filled += length;
    }
  };
}

const FLOOR_DIVIDE = elementwise('floorDivide');
const RINT = elementwise('rint');

/** `endOf` gives the outermost value of a border, by its index. */
export function linearRamp(endOf: (index: number) => View): BorderWriter {
  return ({ lanes, axis, size, width, index }) => {
    const end = endOf(index);
    const dtype = promote(promote(lanes.dtype, end.dtype), dtypes.float64);
    const attributes = { dtype };
    const span = SUBTRACT([sliced(lanes, axis, size - 1, 1), end], attributes);
    const column = withEntry(new Array(lanes.rank).fill(1), axis, width);
    const steps = reshaped(rampView(width, width - 1, -1, dtypes.float64), column);
    const divisor = scalarView(width, dtype);
    // Dividing last keeps a whole number exact, and dividing first keeps a large float finite.
    const rise = isInexact(lanes.dtype)
      ? MULTIPLY([span, DIVIDE([steps, divisor], attributes)], attributes)
      : DIVIDE([MULTIPLY([span, steps], attributes), divisor], attributes);
    const values = ADD([rise, end], attributes, rise);
    if (isInteger(lanes.dtype)) FLOOR_DIVIDE([values, scalarView(1, dtype)], attributes, values);
    copyInto(sliced(lanes, axis, size, width), values);
  };
}

type Statistic = (part: View, along: { axes: number[]; keepdims: true }) => View;

const STATISTICS = {
  maximum: (part, along) => MAX([part], { ...along, dtype: part.dtype }),
  minimum: (part, along) => MIN([part], { ...along, dtype: part.dtype }),
  mean(part, along) {
    const dtype = widenHalf(quotientOf(part.dtype));
    const count = scalarView(part.shape[along.axes[0]], dtype);
    return DIVIDE([SUM([part], { ...along, dtype }), count], { dtype });
  },
  median(part, along) {
    const median = { method: 'linear', whole: 1, skipsNan: false } as const;
    const inputs = [part, scalarView(0.5, dtypes.float64)];
    return QUANTILE(inputs, { ...along, ...median, dtype: quotientOf(part.dtype) });
  },
} satisfies Record<string, Statistic>;

/** `lengths` says, for each border, how many of the nearest elements the statistic is of. */
export function statistic(name: keyof typeof STATISTICS, lengths: readonly number[]): BorderWriter {
  /** Both borders of an axis usually take the whole of it, which is then read once. */
  const ofWholeAxis: View[] = [];
  return ({ lanes, axis, size, width, index }) => {
    const length = Math.min(lengths[index], size);
    const compute = (): View => {
      const part = sliced(lanes, axis, size - length, length);
      const forwards = index % 2 === 0 ? flipped(part, axis) : part;
      const value = STATISTICS[name](forwards, { axes: [axis], keepdims: true });
      const isRounded = isInteger(lanes.dtype) && value.dtype !== lanes.dtype;
      return isRounded ? RINT([value], { dtype: value.dtype }) : value;
    };
    if (length === size) ofWholeAxis[axis] ??= compute();
    copyInto(sliced(lanes, axis, size, width), length === size ? ofWholeAxis[axis] : compute());
  };
}
