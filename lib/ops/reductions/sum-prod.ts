// Sums and products.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { isInexact } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { widenHalf } from '../../core/promotion.js';
import { ADD, MULTIPLY } from '../../primitives/elementwise/common.js';
import type { Elementwise } from '../../primitives/elementwise/define.js';
import type { ReductionAttributes } from '../../primitives/reductions/define.js';
import { NANPROD, PROD } from '../../primitives/reductions/prod.js';
import { NANSUM, SUM } from '../../primitives/reductions/sum.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { op } from '../../runtime/op.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { type ReductionOptions, toReduction } from '../support/reduction.js';
import { skipsNaN, type TotalOf, totalDType } from './accumulator.js';
import { type InitialOptions, toInitial } from './initial.js';
import { masked, type WhereOptions } from './where.js';

export interface TotalOptions<O extends DType = DType, T extends DType = DType>
  extends ReductionOptions<O>,
    InitialOptions,
    WhereOptions {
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

const OPTIONS = ['axis', 'keepdims', 'dtype', 'out', 'initial', 'where'] as const;

type Fold = Apply<ReductionAttributes>;

/** `own` serves where there may be NaNs and `plain` elsewhere. `combine` takes in `initial`. */
function total(name: string, own: Fold, plain: Fold, combine: Elementwise): TotalOp {
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<TotalOptions>,
      options?: AfterAxis<TotalOptions>,
    ): NDArray => {
      const given = readAxisOptions<TotalOptions>(axisOrOptions, options, OPTIONS);
      const { out, initial } = given;
      const source = masked(toView(x), given.where, plain === PROD ? 1 : 0);
      const { axes, keepdims } = toReduction(source.shape, given.axis, given.keepdims);
      const dtype = totalDType(source.dtype, given.dtype, out);
      const fold = own !== plain && skipsNaN(source.dtype, dtype) ? own : plain;
      if (initial === undefined) {
        return resultOf(out, fold([source], { axes, keepdims, dtype }, toOut(out)));
      }
      const wide = widenHalf(dtype);
      const start = toInitial(initial, wide);
      // Multiplying afterwards would be too late for a product that overflows without it.
      if (plain === PROD && isInexact(dtype)) {
        return resultOf(out, fold([source, start], { axes, keepdims, dtype }, toOut(out)));
      }
      const totals = fold([source], { axes, keepdims, dtype: wide });
      return resultOf(out, combine([start, totals], { dtype: wide, as: dtype }, toOut(out)));
    },
  ) as TotalOp;
}

/**
 * The sum. Floats are added pairwise along every axis; integers widen to 64 bits, then wrap.
 * @example nd.sum([[1, 2], [3, 4]]) // => 10
 * nd.sum([[1, 2], [3, 4]], 0) // => [4, 6]
 * nd.sum([[1, 2], [3, 4]], 1, { keepdims: true }) // => [[3], [7]]
 * nd.sum([1, NaN, 3], { where: [true, false, true] }) // => 4
 */
export const sum = total('sum', SUM, SUM, ADD);

/**
 * The sum, with NaN as 0.
 * @example nd.nansum([1, NaN, 2]) // => 3
 */
export const nansum = total('nansum', NANSUM, SUM, ADD);

/**
 * The product. Floats overflow or underflow only if the result itself does.
 * @example nd.prod([[1, 2], [3, 4]], 1) // => [2, 12]
 */
export const prod = total('prod', PROD, PROD, MULTIPLY);

/**
 * The product, with NaN as 1.
 * @example nd.nanprod([2, NaN, 3]) // => 6
 */
export const nanprod = total('nanprod', NANPROD, PROD, MULTIPLY);
