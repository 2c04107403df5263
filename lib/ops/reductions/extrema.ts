// The smallest and largest elements.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { isInexact } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { limitOf } from '../../core/scalar.js';
import { SUBTRACT } from '../../primitives/elementwise/common.js';
import { type ReductionAttributes, reducedShape } from '../../primitives/reductions/define.js';
import { MAX, MIN, NANMAX, NANMIN } from '../../primitives/reductions/extrema.js';
import { CONCATENATE } from '../../primitives/shape/concatenate.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { broadcasted, withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { RULES } from '../support/operands.js';
import { resultOf, toOut } from '../support/output.js';
import { type ReductionOptions, requireElements, toReduction } from '../support/reduction.js';
import { type InitialOptions, refuseWhereAlone, toInitial } from './initial.js';
import { masked, type WhereOptions } from './where.js';

export interface ExtremeOptions<O extends DType = DType>
  extends ReductionOptions<O>,
    InitialOptions,
    WhereOptions {}

export type ExtremeOp = <X extends ArrayLike, O extends DType = DTypeOf<X>>(
  x: X,
  axisOrOptions?: AxisOr<ExtremeOptions<O>>,
  options?: AfterAxis<ExtremeOptions<O>>,
) => NDArray<NoInfer<O>>;

const OPTIONS = ['axis', 'keepdims', 'out', 'initial', 'where'] as const;
const PTP_OPTIONS = ['axis', 'keepdims', 'out'] as const;

/** `losing` is the infinity that beats no number. */
function extreme(name: string, fold: Apply<ReductionAttributes>, losing: number): ExtremeOp {
  const skipsNaN = fold === NANMIN || fold === NANMAX;
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<ExtremeOptions>,
      options?: AfterAxis<ExtremeOptions>,
    ): NDArray => {
      const { axis, keepdims, out, initial, where } = readAxisOptions<ExtremeOptions>(
        axisOrOptions,
        options,
        OPTIONS,
      );
      const source = toView(x);
      const reduction = toReduction(source.shape, axis, keepdims);
      const { dtype } = source;
      const attributes = { axes: reduction.axes, keepdims: reduction.keepdims, dtype };
      if (initial === undefined) {
        refuseWhereAlone(where);
        requireElements(source.shape, reduction);
        return resultOf(out, fold([source], attributes, toOut(out)));
      }
      const neutral = skipsNaN && isInexact(dtype) ? NaN : limitOf(dtype, losing);
      const chosen = masked(source, where, neutral);
      // The same primitive settles between the two, so NaN is treated alike in both.
      const shape = [1, ...reducedShape(source.shape, reduction)];
      const pair = [broadcasted(toInitial(initial, dtype), shape)];
      if (reduction.count > 0) pair.push(withNewAxes(fold([chosen], attributes), [0]));
      const both = CONCATENATE(pair, { axis: 0, dtype });
      return resultOf(out, fold([both], { axes: [0], keepdims: false, dtype }, toOut(out)));
    },
  ) as ExtremeOp;
}

/**
 * The smallest element; NaN if there is one. With no elements, or with `where`, it needs `initial`.
 * @example nd.min([[4, 2], [3, 5]], 1) // => [2, 3]
 */
export const min = extreme('min', MIN, Infinity);

/**
 * The largest element; NaN if there is one. With no elements, or with `where`, it needs `initial`.
 * @example nd.max([[4, 2], [3, 5]], 0) // => [4, 5]
 * nd.max([], { initial: 0 }) // => 0
 * nd.max([4, 9, 5], { where: [true, false, true], initial: -Infinity }) // => 5
 */
export const max = extreme('max', MAX, -Infinity);

/**
 * NumPy's other name for `min`.
 * @example nd.amin([4, 2, 3]) // => 2
 */
export const amin = min;

/**
 * NumPy's other name for `max`.
 * @example nd.amax([4, 2, 3]) // => 4
 */
export const amax = max;

/**
 * The smallest element that is not NaN; NaN if there is none. With `where`, it needs `initial`.
 * @example nd.nanmin([4, NaN, 3]) // => 3
 */
export const nanmin = extreme('nanmin', NANMIN, Infinity);

/**
 * The largest element that is not NaN; NaN if there is none. With `where`, it needs `initial`.
 * @example nd.nanmax([4, NaN, 3]) // => 4
 */
export const nanmax = extreme('nanmax', NANMAX, -Infinity);

/**
 * Peak to peak: `max - min`, in the dtype of `x`, so signed integers can wrap.
 * @example nd.ptp([[4, 9], [3, 5]], 1) // => [5, 2]
 */
export const ptp = op(
  'ptp',
  <X extends ArrayLike, O extends DType = Exclude<DTypeOf<X>, 'bool'>>(
    x: X,
    axisOrOptions?: AxisOr<ReductionOptions<O>>,
    options?: AfterAxis<ReductionOptions<O>>,
  ): NDArray<NoInfer<O>> => {
    const { axis, keepdims, out } = readAxisOptions<ReductionOptions>(
      axisOrOptions,
      options,
      PTP_OPTIONS,
    );
    const source = toView(x);
    const dtype = RULES.noBool(source.dtype);
    const reduction = toReduction(source.shape, axis, keepdims);
    requireElements(source.shape, reduction);
    const attributes = { axes: reduction.axes, keepdims: reduction.keepdims, dtype };
    const peaks = [MAX([source], attributes), MIN([source], attributes)];
    return resultOf(out, SUBTRACT(peaks, { dtype }, toOut(out)));
  },
);
