import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { ARGMAX } from '../../primitives/reductions/arg-extrema.js';
import { ANY } from '../../primitives/reductions/extrema.js';
import { castTo } from '../../primitives/support/copy.js';
import { sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';
import { readOptions, toAxes, toChoice } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { readAt } from '../support/read.js';
import { flipped } from './reorder.js';

export interface TrimZerosOptions {
  /** Whether to trim the front, the back, or both. @default 'fb' */
  trim?: 'f' | 'b' | 'fb';
  /** The axes to trim, or `null` for all of them. @default null */
  axis?: Integers | null;
}

function firstTrue(flags: View): number {
  return Number(readAt(ARGMAX([flags], { axes: [0], keepdims: false, dtype: dtypes.int64 }), 0));
}

/** The first slice along `axis` with a true flag, and the one after the last; nothing if none has. */
function boundsAlong(flags: View, axis: number): [begin: number, end: number] | undefined {
  if (flags.size === 0) return undefined;
  const others = { axes: flags.otherAxes([axis]), keepdims: false, dtype: dtypes.bool };
  const bySlice = flags.rank === 1 ? flags : ANY([flags], others);
  const begin = firstTrue(bySlice);
  return readAt(sliced(bySlice, 0, begin, 1), 0)
    ? [begin, bySlice.size - firstTrue(flipped(bySlice, 0))]
    : undefined;
}

/**
 * A view without the zeros at the ends: the smallest box that holds every other element.
 * @example nd.trimZeros([0, 0, 1, 0, 2, 0]) // => [1, 0, 2]
 * nd.trimZeros([0, 0, 1, 0, 2, 0], { trim: 'b' }) // => [0, 0, 1, 0, 2]
 */
export const trimZeros = op(
  'trimZeros',
  <X extends ArrayLike>(x: X, options?: TrimZerosOptions): NDArray<DTypeOf<X>> => {
    const { trim, axis = null } = readOptions(options, ['trim', 'axis']);
    const ends = toChoice(trim, 'trim', ['f', 'b', 'fb'], 'fb');
    const source = toView(x);
    const axes = axis === null ? range(source.rank) : toAxes(axis, source.rank);
    requireEager("the result's size depends on values", 'call it outside');
    const flags = source.size === 0 ? source : castTo(source, dtypes.bool);
    const trimmed = (view: View, along: number): View => {
      const bounds = boundsAlong(flags, along);
      if (bounds === undefined) return sliced(view, along, 0, 0);
      const begin = ends === 'b' ? 0 : bounds[0];
      return sliced(view, along, begin, (ends === 'f' ? view.shape[along] : bounds[1]) - begin);
    };
    return wrap(axes.reduce(trimmed, source));
  },
);
