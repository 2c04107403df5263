import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { type ArrayLike, type Integers, type NDArray, viewOf } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { reducedShape } from '../../primitives/reductions/define.js';
import { REDUCEAT } from '../../primitives/reductions/reduceat.js';
import { scalarView } from '../../primitives/support/constants.js';
import { castTo, FILL } from '../../primitives/support/copy.js';
import { op } from '../../runtime/op.js';
import { max, min, nanmax, nanmin } from '../reductions/extrema.js';
import { refuseWhereAlone, toInitial } from '../reductions/initial.js';
import { prod, sum, type TotalOptions } from '../reductions/sum-prod.js';
import { all, any } from '../reductions/truth.js';
import { masked } from '../reductions/where.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { type Reduction, requireElements, toReduction } from '../support/reduction.js';
import {
  COMBINES,
  type Folded,
  type Folding,
  type FoldingOpName,
  foldedDType,
  neutralOf,
  toFolding,
  toSteps,
} from './foldings.js';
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
function fold({ name, apply }: Folding, x: NDArray, { axes, keepdims }: Reduction): NDArray {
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
  folding: Folding,
  source: View,
  dtype: DTypeInfo,
  given: ReduceOptions,
): NDArray {
  const { initial, where, out } = given;
  const reduction = toReduction(source.shape, given.axis, given.keepdims);
  const steps = viewOf(toSteps(source, dtype));
  const neutral = neutralOf(folding.name, dtype);
  // As in NumPy, `lcm` has no identity.
  const hasStart = initial !== undefined || folding.name !== 'lcm';
  if (!hasStart) {
    refuseWhereAlone(where);
    requireElements(source.shape, reduction);
  }
  const x = wrap(masked(steps, where, neutral));
  let result = wrap(
    initial === undefined ? scalarView(neutral, steps.dtype) : toInitial(initial, steps.dtype),
  );
  if (reduction.count > 0) {
    const folded = fold(folding, x, reduction);
    result = hasStart ? folding.apply(result, folded) : folded;
  }
  const shape = reducedShape(source.shape, reduction);
  return resultOf(out, FILL([viewOf(result)], { shape, dtype }, toOut(out)));
}

/**
 * Combines all the elements along an axis, which is the first by default, with the op named `op`.
 * `minimum`, `maximum`, `fmin`, `fmax` and `lcm` have no identity, so with no elements or with `where`
 * they need `initial`.
 * @example nd.ufunc.reduce('add', [[1, 2], [3, 4]]) // => [4, 6]
 * nd.ufunc.reduce('gcd', new Int32Array([12, 18, 27])) // => 3
 */
export const reduce = op(
  'ufunc.reduce',
  <
    N extends FoldingOpName,
    X extends ArrayLike,
    T extends DType = Folded<N, DTypeOf<X>>,
    O extends DType = T,
  >(
    op: N,
    x: X,
    axisOrOptions?: AxisOr<ReduceOptions<O, T>>,
    options?: AfterAxis<ReduceOptions<O, T>>,
  ): NDArray<NoInfer<O>> => {
    const folding = toFolding(op);
    const given = readAxisOptions<ReduceOptions>(axisOrOptions, options, OPTIONS);
    const source = toView(x);
    const { dtype: requested, axis = source.rank === 0 ? null : 0, ...rest } = given;
    if (folding.rule === 'total') {
      return (op === 'add' ? sum : prod)(wrap(source), { ...given, axis }) as NDArray<O>;
    }
    const dtype = foldedDType(folding, source.dtype, requested, rest.out);
    const extreme = EXTREMES[folding.name];
    if (extreme) return extreme(wrap(castTo(source, dtype)), { ...rest, axis }) as NDArray<O>;
    return reduceInSteps(folding, source, dtype, { ...rest, axis }) as NDArray<O>;
  },
);
