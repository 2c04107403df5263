import type { DType } from '../../../types/dtype.js';
import type { Common, Promote } from '../../../types/promotion.js';
import { dtypes } from '../../core/dtype.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { promote } from '../../core/promotion.js';
import { op } from '../../runtime/op.js';
import type { UfuncOptions } from './apply.js';
import { applyFloatBody, floatBody } from './float-function.js';

const raise = floatBody('power');

/**
 * `a` raised to `b` in float64 or complex128, so that integers neither wrap nor refuse a negative power.
 * @example nd.floatPower(new Int8Array([2, 100]), new Int8Array([-1, 2])) // => [0.5, 10000]
 */
export const floatPower = op(
  'floatPower',
  <
    A extends ArrayLike,
    B extends ArrayLike,
    T extends DType = Promote<Common<A, B>, 'float64'>,
    O extends DType = T,
  >(
    a: A,
    b: B,
    options?: UfuncOptions<O, T>,
  ): NDArray<NoInfer<O>> =>
    applyFloatBody(raise, [a, b], options, (common) => promote(common, dtypes.float64)),
);
