import type { DTypeOf, Results } from '../../../types/promotion.js';
import { fail } from '../../core/errors.js';
import { type ArrayLike, type Integers, type NDArray, viewOf } from '../../core/ndarray.js';
import { quotientOf, realOf, widenHalf } from '../../core/promotion.js';
import { checkByteLength } from '../../memory/buffer.js';
import { wrap } from '../../memory/scope.js';
import { inDType, laidAlong } from '../../ops/signal/samples.js';
import { offsetsFromMiddle } from '../../ops/signal/windows.js';
import { readOptions, toAxis, toChoice, toIntegers } from '../../ops/support/arguments.js';
import { toView } from '../../ops/support/convert.js';
import { sliceAlong } from '../../ops/support/slice-along.js';
import { CONCATENATE } from '../../primitives/shape/concatenate.js';
import { castTo } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';

export const TRENDS = ['linear', 'constant'] as const;

/** The straight line that fits best, or the mean. */
export type Trend = (typeof TRENDS)[number];

export interface DetrendOptions {
  /** The axis along which the trend runs. @default -1 */
  axis?: number;
  /** Whether to remove the least-squares line, or only the mean. @default 'linear' */
  type?: Trend;
  /** For `'linear'`: the indices at which a new piece starts, with a line of its own. @default None */
  bp?: Integers;
}

export function withoutTrend(x: NDArray, axis: number, trend: Trend): NDArray {
  const size = x.shape[axis];
  const centred = x.subtract(x.mean(axis, { keepdims: true }));
  if (trend === 'constant' || size < 2) return centred;
  // This ramp has a mean of 0 and a norm of 1, so the fit is a projection on it.
  const ramp = offsetsFromMiddle(size).divide(Math.sqrt((size * (size * size - 1)) / 12));
  const unit = laidAlong(inDType(ramp, realOf(viewOf(x).dtype)), axis, x.ndim);
  return centred.subtract(centred.multiply(unit).sum(axis, { keepdims: true }).multiply(unit));
}

/** The ends of the pieces in order, from 0 to `size`. */
function toBounds(bp: unknown, size: number): number[] {
  const breaks = toIntegers(bp, 'bp');
  const stray = breaks.find((index) => index < 0 || index > size);
  if (stray !== undefined) fail('ERR_ND_INDEX', `bp must lie from 0 to ${size}, got ${stray}`);
  const inner = [...new Set(breaks)].filter((index) => index > 0 && index < size);
  return [0, ...inner.sort((a, b) => a - b), size];
}

/**
 * Subtracts from each signal the straight line that fits it best, or its mean.
 * @example nd.signal.detrend([1, 5, 3]).round(9) // => [-1, 2, -1]
 * nd.signal.detrend([1, 5, 3], { type: 'constant' }) // => [-2, 2, 0]
 */
export const detrend = op(
  'detrend',
  <X extends ArrayLike>(
    x: X,
    options?: DetrendOptions,
  ): NDArray<Results<DTypeOf<X>>['quotient']> => {
    const { axis = -1, type, bp } = readOptions(options, ['axis', 'type', 'bp']);
    const trend = toChoice(type, 'type', TRENDS, 'linear');
    if (trend === 'constant' && bp !== undefined) {
      fail('ERR_ND_ARGUMENT', "type 'constant' takes no bp");
    }
    const source = toView(x);
    const along = toAxis(axis, source.rank);
    const bounds = toBounds(bp === undefined ? [] : bp, source.shape[along]);
    const dtype = quotientOf(source.dtype);
    // Or a huge broadcast would be averaged at length, only for its result to be refused.
    checkByteLength(source.size * dtype.itemSize);
    const signals = wrap(castTo(source, widenHalf(dtype)));
    const pieces = bounds.slice(1).map((end, at) => {
      const piece = sliceAlong(signals, along, bounds[at], end - bounds[at]);
      return viewOf(withoutTrend(piece, along, trend));
    });
    return wrap(CONCATENATE(pieces, { axis: along, dtype }));
  },
);
