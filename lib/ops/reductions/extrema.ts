// The smallest and largest elements.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { allocate, emit } from '../../runtime/emit.js';
import { KernelFamily, kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { RULES } from '../elementwise/binary.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { copyInto } from '../support/copy.js';
import {
  produceReduced,
  type ReductionOptions,
  reduced,
  requireElements,
  toReduction,
} from './axes.js';
import { type InitialOptions, toInitial } from './initial.js';

export interface ExtremeOptions<O extends DType = DType>
  extends ReductionOptions<O>,
    InitialOptions {}

export type ExtremeOp = <X extends ArrayLike, O extends DType = DTypeOf<X>>(
  x: X,
  axisOrOptions?: AxisOr<ExtremeOptions<O>>,
  options?: AfterAxis<ExtremeOptions<O>>,
) => NDArray<NoInfer<O>>;

const MIN = kernel('min');
const MAX = kernel('max');
const SUBTRACT = new KernelFamily('subtract', 2);
const OPTIONS = ['axis', 'keepdims', 'out', 'initial'] as const;
const PTP_OPTIONS = ['axis', 'keepdims', 'out'] as const;

function extreme(name: string): ExtremeOp {
  const fold = kernel(name);
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<ExtremeOptions>,
      options?: AfterAxis<ExtremeOptions>,
    ): NDArray => {
      const { axis, keepdims, out, initial } = readAxisOptions<ExtremeOptions>(
        axisOrOptions,
        options,
        OPTIONS,
      );
      const source = toView(x);
      const reduction = toReduction(source.shape, axis, keepdims);
      if (initial === undefined) requireElements(source.shape, reduction);
      return produceReduced(out, reduction, source.dtype, (target) => {
        if (initial === undefined) return emit(fold, [target], [source]);
        // The same kernel settles between the two, so NaN is treated alike in both.
        const pair = allocate([2, ...target.shape], source.dtype);
        const [first, second] = [0, 1].map((index) => pair.slice(0, index, 1).withoutAxes([0]));
        const start = copyInto(first, toInitial(initial, source.dtype));
        if (reduction.count === 0) copyInto(second, start);
        else emit(fold, [second], [source]);
        emit(fold, [target.withNewAxes([0])], [pair]);
      });
    },
  ) as ExtremeOp;
}

/**
 * The smallest element; NaN if there is one. No elements and no `initial` is an error.
 * @example nd.min([[4, 2], [3, 5]], 1) // => [2, 3]
 */
export const min = extreme('min');

/**
 * The largest element; NaN if there is one. No elements and no `initial` is an error.
 * @example nd.max([[4, 2], [3, 5]], 0) // => [4, 5]
 * nd.max([], { initial: 0 }) // => 0
 */
export const max = extreme('max');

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
 * The smallest element that is not NaN; NaN if there is none.
 * @example nd.nanmin([4, NaN, 3]) // => 3
 */
export const nanmin = extreme('nanmin');

/**
 * The largest element that is not NaN; NaN if there is none.
 * @example nd.nanmax([4, NaN, 3]) // => 4
 */
export const nanmax = extreme('nanmax');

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
    return produceReduced(out, reduction, dtype, (target) => {
      const peaks = [MAX, MIN].map((fold) => reduced(fold, source, reduction, dtype));
      emit(SUBTRACT.get(dtype), [target], peaks);
    });
  },
);
