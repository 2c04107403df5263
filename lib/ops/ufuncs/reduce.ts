import type { DType } from '../../../types/dtype.js';
import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { type Integers, type NDArray, viewOf } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { reducedShape } from '../../primitives/reductions/define.js';
import { REDUCEAT } from '../../primitives/reductions/reduceat.js';
import { scalarView } from '../../primitives/support/constants.js';
import { castTo, FILL } from '../../primitives/support/copy.js';
import type { UfuncInfo } from '../elementwise/ufunc.js';
import { max, min, nanmax, nanmin } from '../reductions/extrema.js';
import { refuseWhereAlone, toInitial } from '../reductions/initial.js';
import { prod, sum, type TotalOptions } from '../reductions/sum-prod.js';
import { all, any } from '../reductions/truth.js';
import { masked } from '../reductions/where.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { type Reduction, requireElements, toReduction } from '../support/reduction.js';
import { COMBINES, foldedDType, neutralOf, toSteps } from './foldings.js';
import { reduceByHalves } from './trees.js';

export interface ReduceOptions<O extends DType = DType, T extends DType = DType>
  extends TotalOptions<O, T> {
  /** The axes to reduce, or `null` for all of them. @default 0 */
  axis?: Integers | null;
  /**
   * The dtype to compute in, and of the result.
   * @default That of the op's own result, but `add` and `multiply` widen bools and integers to 64 bits
   */
  dtype?: T;
}

const OPTIONS = ['axis', 'keepdims', 'dtype', 'out', 'initial', 'where'] as const;

const EXTREMES: Readonly<Record<string, typeof min | undefined>> = {
  minimum: min,
  maximum: max,
  fmin: nanmin,
  fmax: nanmax,
};

/** The axes must have elements. */
function fold({ name, apply }: UfuncInfo, x: NDArray, { axes, keepdims }: Reduction): NDArray {
  if (name === 'logicalAnd') return all(x, axes, { keepdims });
  if (name === 'logicalOr') return any(x, axes, { keepdims });
  const combine = COMBINES[name];
  const foldAxis = (rest: NDArray, axis: number): NDArray => {
    if (combine === undefined) return reduceByHalves(apply, rest, axis);
    return wrap(REDUCEAT([viewOf(rest), zerosView([1], dtypes.int64)], { axis, combine }));
  };
  const folded = axes.reduce(foldAxis, x);
  return keepdims ? folded : folded.squeeze(axes);
}

/** For an op that no public reduction stands for, with all its options. */
function reduceInSteps(
  ufunc: UfuncInfo,
  source: View,
  dtype: DTypeInfo,
  given: ReduceOptions,
): NDArray {
  const { initial, where, out } = given;
  const reduction = toReduction(source.shape, given.axis, given.keepdims);
  const steps = viewOf(toSteps(source, dtype));
  const neutral = neutralOf(ufunc.name, dtype);
  // As in NumPy, `lcm` has no identity.
  const hasStart = initial !== undefined || ufunc.name !== 'lcm';
  if (!hasStart) {
    refuseWhereAlone(where);
    requireElements(source.shape, reduction);
  }
  const x = wrap(masked(steps, where, neutral));
  let result = wrap(
    initial === undefined ? scalarView(neutral, steps.dtype) : toInitial(initial, steps.dtype),
  );
  if (reduction.count > 0) {
    const folded = fold(ufunc, x, reduction);
    result = hasStart ? ufunc.apply(result, folded) : folded;
  }
  const shape = reducedShape(source.shape, reduction);
  return resultOf(out, FILL([viewOf(result)], { shape, dtype }, toOut(out)));
}

export function reduce(
  ufunc: UfuncInfo,
  x: unknown,
  axisOrOptions?: AxisOr<ReduceOptions>,
  options?: AfterAxis<ReduceOptions>,
): NDArray {
  const given = readAxisOptions<ReduceOptions>(axisOrOptions, options, OPTIONS);
  const source = toView(x);
  const { dtype: requested, axis = source.rank === 0 ? null : 0, ...rest } = given;
  if (ufunc.kind === 'total') {
    return (ufunc.name === 'add' ? sum : prod)(wrap(source), { ...given, axis });
  }
  const dtype = foldedDType(ufunc, source.dtype, requested, rest.out);
  const extreme = EXTREMES[ufunc.name];
  if (extreme) return extreme(wrap(castTo(source, dtype)), { ...rest, axis });
  return reduceInSteps(ufunc, source, dtype, { ...rest, axis });
}
