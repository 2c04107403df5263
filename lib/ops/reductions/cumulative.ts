// Running sums and products.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { type DTypeInfo, isInexact } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { type Kernel, kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { toAxis, toBoolean } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { scalarView, toView } from '../support/convert.js';
import { castTo, copyInto, reshaped } from '../support/copy.js';
import { type OutOptions, produce } from '../support/output.js';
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

const CUMSUM = kernel('cumsum');
const CUMPROD = kernel('cumprod');
const SCAN_OPTIONS = ['axis', 'dtype', 'out'] as const;
const CUMULATIVE_OPTIONS = [...SCAN_OPTIONS, 'includeInitial'] as const;

/** The elements to run over, and the axis to run along. */
function toLanes(source: View, axis: unknown): [View, number] {
  const isFlat = axis === undefined || axis === null;
  const lanes = isFlat || source.rank === 0 ? reshaped(source, [source.size]) : source;
  return [lanes, isFlat ? 0 : toAxis(axis, lanes.rank)];
}

/** The kernels wrap at 64 bits, so a cast that does anything but wrap must come first. */
function termsIn(dtype: DTypeInfo, source: View): View {
  const saturates = isInexact(source.dtype) && !isInexact(dtype);
  return saturates || dtype.kind === 'bool' ? castTo(source, dtype) : source;
}

/** `plain` is the kernel for a dtype without NaNs. */
function scanOp(name: string, plain: Kernel): ScanOp {
  const own = kernel(name);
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
      const running = name !== plain.name && skipsNaN(source.dtype, dtype) ? own : plain;
      return produce(out, source.shape, dtype, 'strided', (target) =>
        emit(running, [target], [termsIn(dtype, source)], [axis]),
      );
    },
  ) as ScanOp;
}

function cumulativeOp(name: string, running: Kernel, identity: number): CumulativeOp {
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<CumulativeOptions>,
      options?: AfterAxis<CumulativeOptions>,
    ): NDArray => {
      const given = readAxisOptions<CumulativeOptions>(axisOrOptions, options, CUMULATIVE_OPTIONS);
      const { out, axis: givenAxis } = given;
      const lead = Number(toBoolean(given.includeInitial, 'includeInitial', false));
      const whole = toView(x);
      if (whole.rank > 1 && (givenAxis === undefined || givenAxis === null)) {
        fail('ERR_ND_ARGUMENT', `shape ${showShape(whole.shape)} needs an axis`);
      }
      const [source, axis] = toLanes(whole, givenAxis);
      const dtype = totalDType(source.dtype, given.dtype, out);
      const length = source.shape[axis];
      return produce(out, source.shape.with(axis, lead + length), dtype, 'strided', (target) => {
        emit(running, [target.slice(axis, lead, length)], [termsIn(dtype, source)], [axis]);
        // Last, because `out` may overlap the input.
        if (lead > 0) copyInto(target.slice(axis, 0, 1), scalarView(identity, dtype));
      });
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
export const nancumsum = scanOp('nancumsum', CUMSUM);

/**
 * The running product, with NaN as 1.
 * @example nd.nancumprod([2, NaN, 3]) // => [2, 2, 6]
 */
export const nancumprod = scanOp('nancumprod', CUMPROD);

/**
 * The Array API's `cumsum`, which can start from 0 and never flattens.
 * @example nd.cumulativeSum([1, 2, 3], { includeInitial: true }) // => [0, 1, 3, 6]
 */
export const cumulativeSum = cumulativeOp('cumulativeSum', CUMSUM, 0);

/**
 * The Array API's `cumprod`, which can start from 1 and never flattens.
 * @example nd.cumulativeProd([2, 3], { includeInitial: true }) // => [1, 2, 6]
 */
export const cumulativeProd = cumulativeOp('cumulativeProd', CUMPROD, 1);
