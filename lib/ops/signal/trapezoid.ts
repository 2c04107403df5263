import type { DType } from '../../../types/dtype.js';
import type { Common, Results } from '../../../types/promotion.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { quotientOf, widenHalf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { CAST, castTo } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { commonDType, operandView, toOperand } from '../support/operands.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { stepsAlong } from '../support/steps.js';
import { laidAlong, neighboursOf } from './samples.js';

export interface TrapezoidOptions<O extends DType = DType, X extends ArrayLike = ArrayLike>
  extends OutOptions<O> {
  /**
   * The samples' coordinates: a list, or an array that broadcasts with `y`.
   * @default Evenly spaced, by `dx`
   */
  x?: X;
  /** The distance between samples, where there is no `x`. @default 1 */
  dx?: X;
  /** The axis to integrate along. @default -1 */
  axis?: number;
}

/** `fromEnd` counts the axis from the end, where it stays when shapes broadcast. */
function widthsBetween(x: View, y: View, fromEnd: number, working: DTypeInfo): NDArray {
  const axis = x.rank === 1 ? 0 : x.rank + fromEnd;
  const size = y.shape[y.rank + fromEnd];
  if (x.shape[axis] !== size) {
    const shapes = `shape ${showShape(x.shape)} for y of shape ${showShape(y.shape)}`;
    fail('ERR_ND_SHAPE', `x must have ${size} coordinates along the axis, got ${shapes}`);
  }
  const widths = wrap(stepsAlong(x, axis, working));
  return x.rank === 1 ? laidAlong(widths, y.rank + fromEnd, y.rank) : widths;
}

/**
 * The integral of the straight lines between samples. Integers do not wrap.
 * @example nd.trapezoid([1, 2, 3]) // => 4
 * nd.trapezoid([1, 2, 3], { x: [0, 2, 6] }) // => 13
 */
export const trapezoid = op(
  'trapezoid',
  <
    Y extends ArrayLike,
    X extends ArrayLike = Y,
    O extends DType = Results<Common<Y, X>>['quotient'],
  >(
    y: Y,
    options?: TrapezoidOptions<O, X>,
  ): NDArray<NoInfer<O>> => {
    const { x, dx, axis = -1, out } = readOptions(options, ['x', 'dx', 'axis', 'out']);
    if (x !== undefined && dx !== undefined) fail('ERR_ND_ARGUMENT', 'takes x or dx, but not both');
    const heights = toView(y);
    const along = toAxis(axis, heights.rank);
    const fromEnd = along - heights.rank;
    const spacing = x === undefined ? toOperand(dx === undefined ? 1 : dx) : toView(x);
    const dtype = quotientOf(commonDType(heights, spacing));
    const working = widenHalf(dtype);
    const given = operandView(spacing, working);
    const widths =
      x === undefined
        ? wrap(castTo(given, working))
        : widthsBetween(given, heights, fromEnd, working);
    const [starts, ends] = neighboursOf(wrap(castTo(heights, working)), along);
    const area = starts.add(ends).multiply(widths).sum(fromEnd).divide(2);
    return resultOf(out, CAST([viewOf(area)], { dtype }, toOut(out)));
  },
);
