import type { DType } from '../../types/dtype.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import type { UfuncOptions } from '../ops/elementwise/apply.js';
import {
  applyFloatBody,
  type FloatFunctionResult,
  floatBody,
} from '../ops/elementwise/float-function.js';
import { splitOptions } from '../ops/support/arguments.js';
import { op } from '../runtime/op.js';

const riemann = floatBody('riemannZeta');
const hurwitz = floatBody('hurwitzZeta');

/**
 * Riemann's zeta function of any real `x`. With `q` it is Hurwitz's, the sum of `(q + k) ** -x` over `k`
 * from 0, which is NaN for an `x` below 1.
 * @example nd.special.zeta([2, 0, -2]) // => [1.644…, -0.5, 0]
 * nd.special.zeta(2, [1, 2]) // => [1.644…, 0.644…]
 */
export const zeta = op(
  'special.zeta',
  <
    X extends ArrayLike,
    Q extends ArrayLike = X,
    T extends DType = FloatFunctionResult<X, Q>,
    O extends DType = T,
  >(
    x: X,
    ...rest: [q?: Q, options?: UfuncOptions<O, T>] | [options: UfuncOptions<O, T>]
  ): NDArray<NoInfer<O>> => {
    const [[q], options] = splitOptions<UfuncOptions>(rest, 1);
    return q === undefined
      ? applyFloatBody(riemann, [x], options)
      : applyFloatBody(hurwitz, [x, q], options);
  },
  3,
);
