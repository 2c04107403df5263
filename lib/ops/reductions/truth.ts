// Reductions that ask which elements are not zero. NaN is not zero.

import type { DType } from '../../../types/dtype.js';
import { dtypes } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { ReductionAttributes } from '../../primitives/reductions/define.js';
import { ALL, ANY } from '../../primitives/reductions/extrema.js';
import { COUNT_NONZERO } from '../../primitives/reductions/sum.js';
import type { Apply } from '../../primitives/support/primitive.js';
import { op } from '../../runtime/op.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { type ReductionOptions, toReduction } from '../support/reduction.js';
import { masked, type WhereOptions } from './where.js';

export type TruthOp<D extends DType> = <O extends DType = D>(
  x: ArrayLike,
  axisOrOptions?: AxisOr<ReductionOptions<O>>,
  options?: AfterAxis<ReductionOptions<O>>,
) => NDArray<NoInfer<O>>;

export interface AnyAllOptions<O extends DType = DType> extends ReductionOptions<O>, WhereOptions {}

export type AnyAllOp = <O extends DType = 'bool'>(
  x: ArrayLike,
  axisOrOptions?: AxisOr<AnyAllOptions<O>>,
  options?: AfterAxis<AnyAllOptions<O>>,
) => NDArray<NoInfer<O>>;

const COUNT_OPTIONS = ['axis', 'keepdims', 'out'] as const;
const ANY_ALL_OPTIONS = [...COUNT_OPTIONS, 'where'] as const;

function truth<D extends DType>(
  name: string,
  fold: Apply<ReductionAttributes>,
  result: D,
  known: readonly (keyof AnyAllOptions)[],
): TruthOp<D> {
  const dtype = dtypes[result];
  return op(
    name,
    (
      x: unknown,
      axisOrOptions?: AxisOr<AnyAllOptions>,
      options?: AfterAxis<AnyAllOptions>,
    ): NDArray => {
      const { axis, keepdims, out, where } = readAxisOptions<AnyAllOptions>(
        axisOrOptions,
        options,
        known,
      );
      const source = masked(toView(x), where, fold === ALL);
      const reduction = toReduction(source.shape, axis, keepdims);
      const attributes = { axes: reduction.axes, keepdims: reduction.keepdims, dtype };
      return resultOf(out, fold([source], attributes, toOut(out)));
    },
  ) as TruthOp<D>;
}

/**
 * Whether any element is true. The result is an array, so in a condition use its `item()`.
 * @example nd.any([[0, 0], [0, 3]], 1) // => [false, true]
 */
export const any: AnyAllOp = truth('any', ANY, 'bool', ANY_ALL_OPTIONS);

/**
 * Whether every element is true. The result is an array, so in a condition use its `item()`.
 * @example nd.all([[1, 2], [0, 3]], 1) // => [true, false]
 */
export const all: AnyAllOp = truth('all', ALL, 'bool', ANY_ALL_OPTIONS);

/**
 * How many elements are not zero.
 * @example nd.countNonzero([0, 3, NaN]) // => 2n
 */
export const countNonzero = truth('countNonzero', COUNT_NONZERO, 'int64', COUNT_OPTIONS);
