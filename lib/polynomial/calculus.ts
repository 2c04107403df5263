// Derivatives and integrals.

import type { DTypeOf, Promote } from '../../types/promotion.js';
import { dtypes } from '../core/dtype.js';
import { fail } from '../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import { promoteAll } from '../core/promotion.js';
import { wrap } from '../memory/scope.js';
import { arange } from '../ops/creation/ranges.js';
import { readOptions, toCount } from '../ops/support/arguments.js';
import { DIVIDE, MULTIPLY } from '../primitives/elementwise/common.js';
import { CONCATENATE } from '../primitives/shape/concatenate.js';
import { copyOf } from '../primitives/support/copy.js';
import { broadcasted, sliced } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { toCoefficients, type WideOf, wideDType } from './coefficients.js';

export interface PolyderOptions {
  /** How many times to differentiate. @default 1 */
  m?: number;
}

export interface PolyintOptions<K extends ArrayLike = ArrayLike> {
  /** How many times to integrate. @default 1 */
  m?: number;
  /** The constant of each integration, in their order, or one for all. @default 0 */
  k?: K;
}

/**
 * More whole factors than this change nothing: their product takes any float to 0 or infinity, and
 * wraps any integer to 0.
 */
const MAX_FACTORS = 320;

/**
 * The coefficients of a polynomial's derivative. That of a constant has none.
 * @example nd.polyder([1, 2, 3, 4]) // => [3, 4, 3]
 * nd.polyder([1, 2, 3, 4], { m: 2 }) // => [6, 4]
 */
export const polyder = op(
  'polyder',
  <P extends ArrayLike>(p: P, options?: PolyderOptions): NDArray<WideOf<P>> => {
    const { m = 1 } = readOptions(options, ['m']);
    const given = toCoefficients(p, 'p');
    const order = Math.min(toCount(m, 'm'), given.size);
    const length = given.size - order;
    const dtype = wideDType(given.dtype);
    const result = copyOf(sliced(given, 0, 0, length), dtype);
    const powers = viewOf(arange(given.size - 1, -1, -1, { dtype: 'int64' }));
    for (let step = 0; step < Math.min(order, MAX_FACTORS); step++) {
      MULTIPLY([result, sliced(powers, 0, step, length)], { dtype }, result);
    }
    return wrap(result);
  },
);

/**
 * The coefficients of a polynomial's antiderivative.
 * @example nd.polyint([3, 4, 3]) // => [1, 2, 3, 0]
 * nd.polyint([6], { m: 2, k: [1, 5] }) // => [3, 1, 5]
 */
export const polyint = op(
  'polyint',
  <P extends ArrayLike, K extends ArrayLike = number>(
    p: P,
    options?: PolyintOptions<K>,
  ): NDArray<Promote<Promote<DTypeOf<P>, DTypeOf<K>>, 'float64'>> => {
    const { m = 1, k = 0 } = readOptions(options, ['m', 'k']);
    const order = toCount(m, 'm');
    const [given, constants] = [toCoefficients(p, 'p'), toCoefficients(k, 'k')];
    if (constants.size !== 1 && constants.size < order) {
      fail('ERR_ND_SHAPE', `k must hold 1 constant or m = ${order}, got ${constants.size}`);
    }
    const dtype = promoteAll([given.dtype, constants.dtype, dtypes.float64]);
    const tail = broadcasted(sliced(constants, 0, 0, Math.min(order, constants.size)), [order]);
    const result = CONCATENATE([given, tail], { axis: 0, dtype });
    const powers = viewOf(arange(result.size - 1, 0, -1));
    // Each integration divides the terms that are there by then by their new powers.
    for (let later = Math.min(order, MAX_FACTORS) - 1; later >= 0; later--) {
      const length = powers.size - later;
      const terms = sliced(result, 0, 0, length);
      DIVIDE([terms, sliced(powers, 0, later, length)], { dtype }, terms);
    }
    return wrap(result);
  },
);
