import type { DType } from '../../types/dtype.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import type { UfuncOptions } from '../ops/elementwise/apply.js';
import {
  applyFloatBody,
  type FloatBody,
  type FloatFunctionResult,
  floatBody,
  floatFunction,
} from '../ops/elementwise/float-function.js';
import { resultOf, toOut } from '../ops/support/output.js';
import { choose, EQUAL } from '../primitives/elementwise/common.js';
import { scalarView } from '../primitives/support/constants.js';
import { op } from '../runtime/op.js';

/**
 * The gamma function, which is `(x - 1)!` at a whole `x`. A negative whole number gives NaN.
 * @example nd.special.gamma([5, 0.5, 0]) // => [24, 1.772…, Infinity]
 */
export const gamma = floatFunction('special.gamma');

/**
 * The derivative of `gammaln`. A negative whole number gives NaN.
 * @example nd.special.digamma([1, 10]) // => [-0.577…, 2.251…]
 */
export const digamma = floatFunction('special.digamma');

const ofOrderZero = floatBody('digamma');
const ofHigherOrder = floatBody('polygamma');

const ofAnyOrder: FloatBody = ([n, x], dtype, out) => {
  const isZero = EQUAL([n, scalarView(0, dtype)], { dtype });
  const zeroth = viewOf(ofOrderZero([x], dtype, undefined));
  const higher = viewOf(ofHigherOrder([n, x], dtype, undefined));
  return resultOf(out, choose(isZero, zeroth, higher, dtype, toOut(out)));
};

function bodyForOrder(n: unknown): FloatBody {
  if (typeof n !== 'number') return ofAnyOrder;
  return n === 0 ? ([, x], dtype, out) => ofOrderZero([x], dtype, out) : ofHigherOrder;
}

/**
 * The derivative of `digamma` of order `n`. An order that is negative or not whole gives NaN.
 * @example nd.special.polygamma([0, 1, 2], 1) // => [-0.577…, 1.644…, -2.404…]
 */
export const polygamma = op(
  'special.polygamma',
  <
    N extends ArrayLike,
    X extends ArrayLike,
    T extends DType = FloatFunctionResult<N, X>,
    O extends DType = T,
  >(
    n: N,
    x: X,
    options?: UfuncOptions<O, T>,
  ): NDArray<NoInfer<O>> => applyFloatBody(bodyForOrder(n), [n, x], options),
);
