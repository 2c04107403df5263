import type { DType } from '../../types/dtype.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import type { UfuncOptions } from '../ops/elementwise/apply.js';
import {
  applyFloatBody,
  type FloatFunctionResult,
  floatBody,
} from '../ops/elementwise/float-function.js';
import { op } from '../runtime/op.js';

const distribution = floatBody('stdtr');
const quantile = floatBody('stdtrit');

/**
 * The chance that Student's t, with `df` degrees of freedom, is below `t`. The two-sided p-value of a
 * statistic is `2 * stdtr(df, -|t|)`.
 * @example nd.special.stdtr(10, [-2.228, 0]) // => [0.0250…, 0.5]
 */
export const stdtr = op(
  'special.stdtr',
  <
    D extends ArrayLike,
    X extends ArrayLike,
    T extends DType = FloatFunctionResult<D, X>,
    O extends DType = T,
  >(
    df: D,
    t: X,
    options?: UfuncOptions<O, T>,
  ): NDArray<NoInfer<O>> => applyFloatBody(distribution, [df, t], options),
);

/**
 * The inverse of `stdtr`: the `t` below which the chance is `p`.
 * @example nd.special.stdtrit(10, [0.5, 0.975]) // => [0, 2.228…]
 */
export const stdtrit = op(
  'special.stdtrit',
  <
    D extends ArrayLike,
    P extends ArrayLike,
    T extends DType = FloatFunctionResult<D, P>,
    O extends DType = T,
  >(
    df: D,
    p: P,
    options?: UfuncOptions<O, T>,
  ): NDArray<NoInfer<O>> => applyFloatBody(quantile, [df, p], options),
);
