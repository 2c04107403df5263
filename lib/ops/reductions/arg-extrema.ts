// Where the smallest and largest elements are.

import type { DType } from '../../../types/dtype.js';
import { dtypes } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { ARGMAX, ARGMIN, NANARGMAX, NANARGMIN } from '../../primitives/reductions/arg-extrema.js';
import type { ReductionAttributes } from '../../primitives/reductions/define.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { op } from '../../runtime/op.js';
import { toAxis } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { type ReductionOptions, requireElements, toReduction } from '../support/reduction.js';

export interface ArgExtremeOptions<O extends DType = DType> extends ReductionOptions<O> {
  /**
   * The axis to search. With `null`, the index counts over all elements in C order.
   * @default null
   */
  axis?: number | null;
}

export type ArgExtremeOp = <O extends DType = 'int64'>(
  x: ArrayLike,
  axisOrOptions?: AxisOr<ArgExtremeOptions<O>>,
  options?: AfterAxis<ArgExtremeOptions<O>>,
) => NDArray<NoInfer<O>>;

const OPTIONS = ['axis', 'keepdims', 'out'] as const;

function argExtreme(name: string, search: Apply<ReductionAttributes>): ArgExtremeOp {
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<ArgExtremeOptions>,
      options?: AfterAxis<ArgExtremeOptions>,
    ): NDArray => {
      const { axis, keepdims, out } = readAxisOptions<ArgExtremeOptions>(
        axisOrOptions,
        options,
        OPTIONS,
      );
      const source = toView(x);
      const only = axis === undefined || axis === null ? axis : toAxis(axis, source.rank);
      const reduction = toReduction(source.shape, only, keepdims);
      requireElements(source.shape, reduction);
      const attributes = {
        axes: reduction.axes,
        keepdims: reduction.keepdims,
        dtype: dtypes.int64,
      };
      return resultOf(out, search([source], attributes, toOut(out)));
    },
  ) as ArgExtremeOp;
}

/**
 * The index of the first smallest element, or of the first NaN.
 * @example nd.argmin([[4, 2, 2], [3, 5, 6]], 1) // => [1n, 0n]
 */
export const argmin = argExtreme('argmin', ARGMIN);

/**
 * The index of the first largest element, or of the first NaN.
 * @example nd.argmax([[4, 2], [9, 9]]) // => 2n
 */
export const argmax = argExtreme('argmax', ARGMAX);

/**
 * The index of the first smallest element that is not NaN. A slice of only NaN is an error.
 * @example nd.nanargmin([NaN, 4, 2]) // => 2n
 */
export const nanargmin = argExtreme('nanargmin', NANARGMIN);

/**
 * The index of the first largest element that is not NaN. A slice of only NaN is an error.
 * @example nd.nanargmax([NaN, 4, 2]) // => 1n
 */
export const nanargmax = argExtreme('nanargmax', NANARGMAX);
