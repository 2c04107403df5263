import type { DType } from '../../types/dtype.js';
import type { Common } from '../../types/promotion.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import type { UfuncOptions } from '../ops/elementwise/apply.js';
import {
  applyFloatBody,
  type FloatFunctionResult,
  floatBody,
} from '../ops/elementwise/float-function.js';
import { op } from '../runtime/op.js';

const complete = floatBody('beta');
const logarithm = floatBody('betaln');
const incomplete = floatBody('betainc');

/** Arrays promote before scalars do, so two scalars are not promoted with each other first. */
type ResultOfThree<A, B, X> = A extends number | bigint
  ? B extends number | bigint
    ? FloatFunctionResult<A, X>
    : FloatFunctionResult<NDArray<Common<B, X>>, A>
  : FloatFunctionResult<NDArray<Common<A, B>>, X>;

/**
 * The beta function, `gamma(a) * gamma(b) / gamma(a + b)`, without needless overflow.
 * @example nd.special.beta([1, 2], 3) // => [0.333…, 0.0833…]
 */
export const beta = op(
  'special.beta',
  <
    A extends ArrayLike,
    B extends ArrayLike,
    T extends DType = FloatFunctionResult<A, B>,
    O extends DType = T,
  >(
    a: A,
    b: B,
    options?: UfuncOptions<O, T>,
  ): NDArray<NoInfer<O>> => applyFloatBody(complete, [a, b], options),
);

/**
 * The logarithm of the magnitude of `beta`, accurate where that underflows.
 * @example nd.special.betaln(1000, 1000) // => -1388.48…
 */
export const betaln = op(
  'special.betaln',
  <
    A extends ArrayLike,
    B extends ArrayLike,
    T extends DType = FloatFunctionResult<A, B>,
    O extends DType = T,
  >(
    a: A,
    b: B,
    options?: UfuncOptions<O, T>,
  ): NDArray<NoInfer<O>> => applyFloatBody(logarithm, [a, b], options),
);

/**
 * The regularised incomplete beta function: the chance that a beta variable of shapes `a` and `b` is
 * below `x`. For the chance that it is above, with all its digits, use `betainc(b, a, 1 - x)`.
 * @example nd.special.betainc(2, 3, [0, 0.4, 1]) // => [0, 0.524…, 1]
 */
export const betainc = op(
  'special.betainc',
  <
    A extends ArrayLike,
    B extends ArrayLike,
    X extends ArrayLike,
    T extends DType = ResultOfThree<A, B, X>,
    O extends DType = T,
  >(
    a: A,
    b: B,
    x: X,
    options?: UfuncOptions<O, T>,
  ): NDArray<NoInfer<O>> => applyFloatBody(incomplete, [a, b, x], options),
);
