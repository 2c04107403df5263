// Sums and products.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { isInexact } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { widenHalf } from '../../core/promotion.js';
import { emit } from '../../runtime/emit.js';
import { KernelFamily, kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { skipsNaN, type TotalOf, totalDType } from './accumulator.js';
import { produceReduced, type ReductionOptions, reduced, toReduction } from './axes.js';
import { type InitialOptions, toInitial } from './initial.js';

export interface TotalOptions<O extends DType = DType, T extends DType = DType>
  extends ReductionOptions<O>,
    InitialOptions {
  /**
   * The dtype to compute in, and of the result.
   * @default That of `x`, but bools and integers widen to 64 bits
   */
  dtype?: T;
}

export type TotalOp = <
  X extends ArrayLike,
  T extends DType = TotalOf<DTypeOf<X>>,
  O extends DType = T,
>(
  x: X,
  axisOrOptions?: AxisOr<TotalOptions<O, T>>,
  options?: AfterAxis<TotalOptions<O, T>>,
) => NDArray<NoInfer<O>>;

const OPTIONS = ['axis', 'keepdims', 'dtype', 'out', 'initial'] as const;

/** `plain` is the kernel for a dtype without NaNs, and `binary` the op that takes in `initial`. */
function total(name: string, plain: string, binary: string): TotalOp {
  const [own, withoutNaN] = [kernel(name), kernel(plain)];
  const combine = new KernelFamily(binary, 2);
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<TotalOptions>,
      options?: AfterAxis<TotalOptions>,
    ): NDArray => {
      const given = readAxisOptions<TotalOptions>(axisOrOptions, options, OPTIONS);
      const { out, initial } = given;
      const source = toView(x);
      const reduction = toReduction(source.shape, given.axis, given.keepdims);
      const dtype = totalDType(source.dtype, given.dtype, out);
      const fold = name !== plain && skipsNaN(source.dtype, dtype) ? own : withoutNaN;
      return produceReduced(out, reduction, dtype, (target) => {
        if (initial === undefined) return emit(fold, [target], [source]);
        const wide = widenHalf(dtype);
        const start = toInitial(initial, wide);
        // Multiplying afterwards would be too late for a product that overflows without it.
        if (plain === 'prod' && isInexact(dtype)) return emit(fold, [target], [source, start]);
        emit(combine.get(wide), [target], [start, reduced(fold, source, reduction, wide)]);
      });
    },
  ) as TotalOp;
}

/**
 * The sum. Floats are added pairwise along every axis; integers widen to 64 bits, then wrap.
 * @example nd.sum([[1, 2], [3, 4]]) // => 10
 * nd.sum([[1, 2], [3, 4]], 0) // => [4, 6]
 * nd.sum([[1, 2], [3, 4]], 1, { keepdims: true }) // => [[3], [7]]
 */
export const sum = total('sum', 'sum', 'add');

/**
 * The sum, with NaN as 0.
 * @example nd.nansum([1, NaN, 2]) // => 3
 */
export const nansum = total('nansum', 'sum', 'add');

/**
 * The product. Floats overflow or underflow only if the result itself does.
 * @example nd.prod([[1, 2], [3, 4]], 1) // => [2, 12]
 */
export const prod = total('prod', 'prod', 'multiply');

/**
 * The product, with NaN as 1.
 * @example nd.nanprod([2, NaN, 3]) // => 6
 */
export const nanprod = total('nanprod', 'prod', 'multiply');
