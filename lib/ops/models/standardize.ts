import type { DType } from '../../../types/dtype.js';
import { requireReal } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { STANDARDIZE } from '../../primitives/models/standardize.js';
import { op } from '../../runtime/op.js';
import { toNonNegative } from '../support/arguments.js';
import { type AfterAxis, type AxisOr, readAxisOptions } from '../support/axis-options.js';
import { toView } from '../support/convert.js';
import { resultOf, toOut } from '../support/output.js';
import { type FloatResult, type LaneOptions, lanesOf } from './lanes.js';

export interface StandardizeOptions<O extends DType = DType> extends LaneOptions<O> {
  /** The variance divides by the count less this. @default 0 */
  ddof?: number;
  /** A small number to add to the variance. @default 0 */
  epsilon?: number;
}

/**
 * `(x - mean) / sqrt(variance + epsilon)` along the last axis. A constant lane gives zeros.
 * @example nd.standardize([[1, 3], [7, 7]]) // => [[-1, 1], [0, 0]]
 */
export const standardize = op(
  'standardize',
  <X extends ArrayLike, O extends DType = FloatResult<X>>(
    x: X,
    axisOrOptions?: AxisOr<StandardizeOptions<O>>,
    options?: AfterAxis<StandardizeOptions<O>>,
  ): NDArray<NoInfer<O>> => {
    const given = readAxisOptions<StandardizeOptions>(axisOrOptions, options, [
      'axis',
      'ddof',
      'epsilon',
      'out',
    ]);
    const ddof = toNonNegative(given.ddof, 'ddof', 0);
    const epsilon = toNonNegative(given.epsilon, 'epsilon', 0);
    const source = toView(x);
    const { axes, count } = lanesOf(source, given.axis);
    if (source.size > 0 && ddof >= count) {
      fail('ERR_ND_VALUE', `ddof is ${ddof}, but a lane has only ${count} elements`);
    }
    requireReal(source.dtype);
    return resultOf(given.out, STANDARDIZE([source], { axes, ddof, epsilon }, toOut(given.out)));
  },
);
