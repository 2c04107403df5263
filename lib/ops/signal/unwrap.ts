import type { DType } from '../../../types/dtype.js';
import type { Common, DTypeOf } from '../../../types/promotion.js';
import { dtypes, isInteger, requireReal } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { promoteWeakly, widenHalf } from '../../core/promotion.js';
import { fitsInteger } from '../../core/scalar.js';
import { wrap } from '../../memory/scope.js';
import { CONCATENATE } from '../../primitives/shape/concatenate.js';
import { castTo } from '../../primitives/support/copy.js';
import { STOP_GRADIENT } from '../../primitives/support/derivatives.js';
import { op } from '../../runtime/op.js';
import { where } from '../elementwise/where.js';
import { readOptions, toAxis, toNonNegative, toNumber } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { sliceAlong } from '../support/slice-along.js';
import { neighboursOf } from './samples.js';

const { PI } = Math;

export interface UnwrapOptions<O extends DType = DType, P extends number = number>
  extends OutOptions<O> {
  /**
   * The least jump that is mended. One below half the period never is.
   * @default Half the period
   */
  discont?: number;
  /** The axis along which neighbours lie. @default -1 */
  axis?: number;
  /** The range over which the values wrap. With a whole one, integers stay integers. @default A full turn, 2π */
  period?: P;
}

/** What must be added to each jump, to bring it within half a period of 0. */
function corrections(jumps: NDArray, period: number, discont: number): NDArray {
  const half = isInteger(viewOf(jumps).dtype) ? Math.floor(period / 2) : period / 2;
  let nearest: NDArray = jumps.add(half).remainder(period).subtract(half);
  // A jump of exactly half a period keeps its sign.
  if (2 * half === period) {
    nearest = where(nearest.equal(-half).logicalAnd(jumps.greater(0)), half, nearest);
  }
  return where(jumps.abs().less(discont), 0, nearest.subtract(jumps));
}

/**
 * Removes the jumps from values that wrap, such as angles, by adding whole periods.
 * @example nd.unwrap([340, 355, 10, 25], { period: 360 }) // => [340, 355, 370, 385]
 */
export const unwrap = op(
  'unwrap',
  <X extends ArrayLike, P extends number = 0.5, O extends DType = Common<NDArray<DTypeOf<X>>, P>>(
    x: X,
    options?: UnwrapOptions<O, P>,
  ): NDArray<NoInfer<O>> => {
    const given = readOptions(options, ['discont', 'axis', 'period', 'out']);
    const { axis = -1, out } = given;
    const period = given.period === undefined ? 2 * PI : toNumber(given.period, 'period');
    if (!(period > 0 && period < Infinity)) {
      fail('ERR_ND_VALUE', `period must be finite and above 0, got ${period}`);
    }
    const discont = toNonNegative(given.discont, 'discont', period / 2);
    const source = toView(x);
    requireReal(source.dtype);
    const along = toAxis(axis, source.rank);
    const dtype = promoteWeakly(source.dtype, period);
    if (dtype.kind === 'unsigned') {
      fail('ERR_ND_DTYPE', `${dtype.name} cannot hold the corrections; use astype()`);
    }
    if (isInteger(dtype) && !fitsInteger(period, dtype)) {
      fail('ERR_ND_VALUE', `period ${period} is out of range for ${dtype.name}; use astype()`);
    }
    // A jump between narrow integers may not fit their dtype.
    const values = wrap(castTo(source, isInteger(dtype) ? dtypes.int64 : widenHalf(dtype)));
    const jumps = wrap(STOP_GRADIENT(viewOf(values), undefined)).diff({ axis: along });
    const offsets = corrections(jumps, period, discont).cumsum(along);
    const first = sliceAlong(values, along, 0, Math.min(values.shape[along], 1));
    const parts = [first, neighboursOf(values, along)[1].add(offsets)].map(viewOf);
    return resultOf(out, CONCATENATE(parts, { axis: along, dtype }, toOut(out)));
  },
);
