import type { DType } from '../../../types/dtype.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { type NDArray, viewOf } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { ACCUMULATE } from '../../primitives/reductions/accumulate.js';
import { CUMPROD, CUMSUM } from '../../primitives/reductions/cumulative.js';
import { CAST, castTo } from '../../primitives/support/copy.js';
import type { UfuncInfo } from '../elementwise/ufunc.js';
import { toAxis } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';
import { COMBINES, foldedDType, toSteps } from './foldings.js';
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
  ufunc: UfuncInfo,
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
    dtype: foldedDType(ufunc, source.dtype, dtype, out),
    out,
  };
}

export function accumulate(
  ufunc: UfuncInfo,
  x: unknown,
  axisOrOptions?: AxisOr<AccumulateOptions>,
  options?: AfterAxis<AccumulateOptions>,
): NDArray {
  const { source, axis, dtype, out } = readAlongAxis(ufunc, x, axisOrOptions, options);
  const target = toOut(out);
  const combine = COMBINES[ufunc.name];
  if (combine === 'add' || combine === 'multiply') {
    const running = combine === 'add' ? CUMSUM : CUMPROD;
    return resultOf(out, running([source], { axis, dtype, includeInitial: false }, target));
  }
  if (combine) return resultOf(out, ACCUMULATE([castTo(source, dtype)], { axis, combine }, target));
  const totals = accumulateByPairs(ufunc.apply, toSteps(source, dtype), axis);
  return resultOf(out, CAST([viewOf(totals)], { dtype }, target));
}
