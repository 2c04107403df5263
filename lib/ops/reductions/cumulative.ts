// Running sums and products.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import {
  CUMPROD,
  CUMSUM,
  NANCUMPROD,
  NANCUMSUM,
  type ScanAttributes,
} from '../../primitives/reductions/cumulative.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { toAxis, toBoolean } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { skipsNaN, type TotalOf, totalDType } from './accumulator.js';

export interface ScanOptions<O extends DType = DType, T extends DType = DType>
  extends OutOptions<O> {
  /** The axis to run along. With `null`, the result is flat and runs in C order. @default null */
  axis?: number | null;
  /**
   * The dtype to compute in, and of the result.
   * @default That of `x`, but bools and integers widen to 64 bits
   */
  dtype?: T;
}

export interface CumulativeOptions<O extends DType = DType, T extends DType = DType>
  extends ScanOptions<O, T> {
  /** The axis to run along. It must be given if `x` has more than one. @default The only axis */
  axis?: number | null;
  /**
   * Whether the result starts with the total of no elements, and so is one longer.
   * @default false
   */
  includeInitial?: boolean;
}

export type ScanOp = <
  X extends ArrayLike,
  T extends DType = TotalOf<DTypeOf<X>>,
  O extends DType = T,
>(
  x: X,
  axisOrOptions?: AxisOr<ScanOptions<O, T>>,
  options?: AfterAxis<ScanOptions<O, T>>,
) => NDArray<NoInfer<O>>;

export type CumulativeOp = <
  X extends ArrayLike,
  T extends DType = TotalOf<DTypeOf<X>>,
  O extends DType = T,
>(
  x: X,
  axisOrOptions?: AxisOr<CumulativeOptions<O, T>>,
  options?: AfterAxis<CumulativeOptions<O, T>>,
) => NDArray<NoInfer<O>>;

const SCAN_OPTIONS = ['axis', 'dtype', 'out'] as const;
const CUMULATIVE_OPTIONS = [...SCAN_OPTIONS, 'includeInitial'] as const;

/** The elements to run over, and the axis to run along. */
function toLanes(source: View, axis: unknown): [View, number] {
  const isFlat = axis === undefined || axis === null;
  const lanes = isFlat || source.rank === 0 ? reshaped(source, [source.size]) : source;
  return [lanes, isFlat ? 0 : toAxis(axis, lanes.rank)];
}

type Scan = Apply<ScanAttributes>;

/** `own` serves where there may be NaNs, and `plain` elsewhere. */
function scanOp(name: string, own: Scan, plain: Scan = own): ScanOp {
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<ScanOptions>,
      options?: AfterAxis<ScanOptions>,
    ): NDArray => {
      const given = readAxisOptions<ScanOptions>(axisOrOptions, options, SCAN_OPTIONS);
      const { out } = given;
      const [source, axis] = toLanes(toView(x), given.axis);
      const dtype = totalDType(source.dtype, given.dtype, out);
      const running = own !== plain && skipsNaN(source.dtype, dtype) ? own : plain;
      return resultOf(out, running([source], { axis, dtype, includeInitial: false }, toOut(out)));
    },
  ) as ScanOp;
}

function cumulativeOp(name: string, running: Scan): CumulativeOp {
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<CumulativeOptions>,
      options?: AfterAxis<CumulativeOptions>,
    ): NDArray => {
      const given = readAxisOptions<CumulativeOptions>(axisOrOptions, options, CUMULATIVE_OPTIONS);
      const { out, axis: givenAxis } = given;
      const includeInitial = toBoolean(given.includeInitial, 'includeInitial', false);
      const whole = toView(x);
      if (whole.rank > 1 && (givenAxis === undefined || givenAxis === null)) {
        fail('ERR_ND_ARGUMENT', `shape ${showShape(whole.shape)} needs an axis`);
      }
      const [source, axis] = toLanes(whole, givenAxis);
      const dtype = totalDType(source.dtype, given.dtype, out);
      return resultOf(out, running([source], { axis, dtype, includeInitial }, toOut(out)));
    },
  ) as CumulativeOp;
}

/**
 * The running sum. Floats run in float64, and each result is then rounded.
 * @example nd.cumsum([[1, 2], [3, 4]]) // => [1, 3, 6, 10]
 * nd.cumsum([[1, 2], [3, 4]], 0) // => [[1, 2], [4, 6]]
 */
export const cumsum = scanOp('cumsum', CUMSUM);

/**
 * The running product. Floats run in float64, and each result is then rounded.
 * @example nd.cumprod([1, 2, 3, 4]) // => [1, 2, 6, 24]
 */
export const cumprod = scanOp('cumprod', CUMPROD);

/**
 * The running sum, with NaN as 0.
 * @example nd.nancumsum([1, NaN, 2]) // => [1, 1, 3]
 */
export const nancumsum = scanOp('nancumsum', NANCUMSUM, CUMSUM);

/**
 * The running product, with NaN as 1.
 * @example nd.nancumprod([2, NaN, 3]) // => [2, 2, 6]
 */
export const nancumprod = scanOp('nancumprod', NANCUMPROD, CUMPROD);

/**
 * The Array API's `cumsum`, which can start from 0 and never flattens.
 * @example nd.cumulativeSum([1, 2, 3], { includeInitial: true }) // => [0, 1, 3, 6]
 */
export const cumulativeSum = cumulativeOp('cumulativeSum', CUMSUM);

/**
 * The Array API's `cumprod`, which can start from 1 and never flattens.
 * @example nd.cumulativeProd([2, 3], { includeInitial: true }) // => [1, 2, 6]
 */
export const cumulativeProd = cumulativeOp('cumulativeProd', CUMPROD);
