// Where the smallest and largest elements are.

import type { DType } from '../../../types/dtype.js';
import { dtypes } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { op } from '../../runtime/op.js';
import { toAxis } from '../support/arguments.js';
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

/** A kernel that `canFail` does so midway, so it must not write to `out` itself. */
function argExtreme(name: string, canFail = false): ArgExtremeOp {
  const search = kernel(name);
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
      return produceReduced(out, reduction, dtypes.int64, (target) => {
        if (!canFail || out === undefined) emit(search, [target], [source]);
        else copyInto(target, reduced(search, source, reduction, dtypes.int64));
      });
    },
  ) as ArgExtremeOp;
}

/**
 * The index of the first smallest element, or of the first NaN.
 * @example nd.argmin([[4, 2, 2], [3, 5, 6]], 1) // => [1n, 0n]
 */
export const argmin = argExtreme('argmin');

/**
 * The index of the first largest element, or of the first NaN.
 * @example nd.argmax([[4, 2], [9, 9]]) // => 2n
 */
export const argmax = argExtreme('argmax');

/**
 * The index of the first smallest element that is not NaN. A slice of only NaN is an error.
 * @example nd.nanargmin([NaN, 4, 2]) // => 2n
 */
export const nanargmin = argExtreme('nanargmin', true);

/**
 * The index of the first largest element that is not NaN. A slice of only NaN is an error.
 * @example nd.nanargmax([NaN, 4, 2]) // => 1n
 */
export const nanargmax = argExtreme('nanargmax', true);
