import type { DTypeOf, Promote } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, requireReal } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { promote } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { takeSlices } from '../../primitives/indexing/gather.js';
import { CONCATENATE } from '../../primitives/shape/concatenate.js';
import { INTERP } from '../../primitives/sorting/interp.js';
import { orderedList } from '../../primitives/sorting/top-k.js';
import { castTo } from '../../primitives/support/copy.js';
import { sliced } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { add } from '../elementwise/arithmetic.js';
import { remainder } from '../elementwise/division.js';
import { readOptions, toNumber } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { requireList } from '../support/lists.js';

export interface InterpOptions {
  /** The result before the first point. @default The first of `fp` */
  left?: ArrayLike;
  /** The result after the last point. @default The last of `fp` */
  right?: ArrayLike;
  /** Makes the positions cyclic, as angles are. `xp` may then be in any order. @default None */
  period?: number;
}

const firstOf = (list: View): View => sliced(list, 0, 0, 1);
const lastOf = (list: View): View => sliced(list, 0, list.size - 1, 1);

function toEndValue(value: unknown, what: string, dtype: DTypeInfo): View {
  const view = toView(value);
  if (view.size !== 1) {
    fail('ERR_ND_SHAPE', `${what} must be one number, got shape ${showShape(view.shape)}`);
  }
  if (dtype.kind !== 'complex') requireReal(view.dtype, what);
  return view;
}

/** Moves everything into one period, and adds the neighbouring point beyond each end. */
function withinPeriod([xs, xp, fp]: readonly View[], given: unknown): View[] {
  const period = Math.abs(toNumber(given, 'period'));
  if (period === 0 || !Number.isFinite(period)) {
    fail('ERR_ND_VALUE', `period must be finite and not 0, got ${period}`);
  }
  const wrapped = (positions: View): View =>
    viewOf(remainder(wrap(castTo(positions, dtypes.float64)), period));
  const shifted = (list: View, by: number): View => viewOf(add(wrap(list), by));
  const joined = (...lists: View[]): View => CONCATENATE(lists, { axis: 0, dtype: lists[0].dtype });
  const { sorted, order } = orderedList(wrapped(xp));
  const values = takeSlices(fp, order, 0);
  return [
    wrapped(xs),
    joined(shifted(lastOf(sorted), -period), sorted, shifted(firstOf(sorted), period)),
    joined(lastOf(values), values, firstOf(values)),
  ];
}

/**
 * The value at each `x` of the straight lines through the points (`xp`, `fp`). `xp` must increase.
 * @example nd.interp([0, 1.5, 9], [1, 2, 3], [10, 20, 0]) // => [10, 15, 0]
 */
export const interp = op(
  'interp',
  <F extends ArrayLike>(
    x: ArrayLike,
    xp: ArrayLike,
    fp: F,
    options?: InterpOptions,
  ): NDArray<Promote<DTypeOf<F>, 'float64'>> => {
    const { left, right, period } = readOptions(options, ['left', 'right', 'period']);
    const source = toView(x);
    const knots = requireList(toView(xp), 'xp');
    const heights = requireList(toView(fp), 'fp');
    if (knots.size !== heights.size || knots.size === 0) {
      const sizes = `${knots.size} and ${heights.size}`;
      fail('ERR_ND_SHAPE', `xp and fp must have one length, of at least 1; got ${sizes}`);
    }
    const dtype = promote(heights.dtype, dtypes.float64);
    requireReal(source.dtype, 'x');
    requireReal(knots.dtype, 'xp');
    const given = [source, knots, castTo(heights, dtype)];
    const inputs = period === undefined ? given : withinPeriod(given, period);
    const ends = [
      left === undefined ? firstOf(inputs[2]) : toEndValue(left, 'left', dtype),
      right === undefined ? lastOf(inputs[2]) : toEndValue(right, 'right', dtype),
    ];
    return wrap(INTERP([...inputs, ...ends], undefined));
  },
);
