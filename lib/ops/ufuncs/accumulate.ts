import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { ACCUMULATE } from '../../primitives/reductions/accumulate.js';
import { CUMPROD, CUMSUM } from '../../primitives/reductions/cumulative.js';
import { CAST, castTo } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import { toAxis } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import {
  COMBINES,
  type Folded,
  type Folding,
  type FoldingOpName,
  foldedDType,
  toFolding,
  toSteps,
} from './foldings.js';
import { accumulateByPairs } from './trees.js';

export interface AccumulateOptions<O extends DType = DType, T extends DType = DType>
  extends OutOptions<O> {
  /** The axis to run along. @default 0 */
  axis?: number;
  /**
   * The dtype to compute in, and of the result.
   * @default That of the op's own result, but `add` and `multiply` widen bools and integers to 64 bits
   */
  dtype?: T;
}

/** The arguments that `accumulate` and `reduceat` share. */
export function readAlongAxis(
  folding: Folding,
  x: unknown,
  axisOrOptions: AxisOr<AccumulateOptions>,
  options: AfterAxis<AccumulateOptions> | undefined,
): { source: View; axis: number; dtype: DTypeInfo; out: unknown } {
  const {
    axis = 0,
    dtype,
    out,
  } = readAxisOptions<AccumulateOptions>(axisOrOptions, options, ['axis', 'dtype', 'out']);
  const source = toView(x);
  return {
    source,
    axis: toAxis(axis, source.rank),
    dtype: foldedDType(folding, source.dtype, dtype, out),
    out,
  };
}

/**
 * The running result of the op named `op` along an axis, which is the first by default. It takes the
 * ops that `ufunc.reduce` takes.
 * @example nd.ufunc.accumulate('maximum', [1, 3, 2, 5, 4]) // => [1, 3, 3, 5, 5]
 * nd.ufunc.accumulate('fmin', [NaN, 3, NaN, 2]) // => [NaN, 3, 3, 2]
 */
export const accumulate = op(
  'ufunc.accumulate',
  <
    N extends FoldingOpName,
    X extends ArrayLike,
    T extends DType = Folded<N, DTypeOf<X>>,
    O extends DType = T,
  >(
    op: N,
    x: X,
    axisOrOptions?: AxisOr<AccumulateOptions<O, T>>,
    options?: AfterAxis<AccumulateOptions<O, T>>,
  ): NDArray<NoInfer<O>> => {
    const folding = toFolding(op);
    const { source, axis, dtype, out } = readAlongAxis(folding, x, axisOrOptions, options);
    const target = toOut(out);
    const combine = COMBINES[folding.name];
    if (combine === 'add' || combine === 'multiply') {
      const running = combine === 'add' ? CUMSUM : CUMPROD;
      return resultOf(out, running([source], { axis, dtype, includeInitial: false }, target));
    }
    if (combine)
      return resultOf(out, ACCUMULATE([castTo(source, dtype)], { axis, combine }, target));
    const totals = accumulateByPairs(folding.apply, toSteps(source, dtype), axis);
    return resultOf(out, CAST([viewOf(totals)], { dtype }, target));
  },
);
