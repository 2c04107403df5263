// Sums, products and quotients. Leading zeros are kept, so that no shape depends on values.

import type { DType } from '../../types/dtype.js';
import type { DTypeOf, Promote } from '../../types/promotion.js';
import { fail } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { promote, quotientOf } from '../core/promotion.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { add, subtract } from '../ops/elementwise/arithmetic.js';
import type { ProductOf } from '../ops/products/matmul.js';
import type { MeanOf } from '../ops/reductions/accumulator.js';
import { convolve } from '../ops/signal/convolve.js';
import { zerosView } from '../primitives/creation/zeros.js';
import { DIVIDE, MULTIPLY, SUBTRACT } from '../primitives/elementwise/common.js';
import { CONCATENATE } from '../primitives/shape/concatenate.js';
import { copyOf } from '../primitives/support/copy.js';
import { sliced } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { toCoefficients } from './coefficients.js';

export type PolynomialOp = <A extends ArrayLike, B extends ArrayLike>(
  a: A,
  b: B,
) => NDArray<ProductOf<A, B>>;

export interface PolydivResult<D extends DType> {
  quotient: NDArray<D>;
  /** It has one coefficient fewer than the divisor, but at least one, and no more than the dividend. */
  remainder: NDArray<D>;
}

/** With leading zeros, if it has fewer coefficients than `length`. */
function padded(p: View, length: number): View {
  if (p.size >= length) return p;
  const { dtype } = p;
  return CONCATENATE([zerosView([length - p.size], dtype), p], { axis: 0, dtype });
}

function termByTerm(name: string, combine: (a: NDArray, b: NDArray) => NDArray): PolynomialOp {
  return op(name, (a: unknown, b: unknown): NDArray => {
    const [left, right] = [toCoefficients(a, 'a'), toCoefficients(b, 'b')];
    return combine(wrap(padded(left, right.size)), wrap(padded(right, left.size)));
  }) as PolynomialOp;
}

/**
 * The sum of two polynomials.
 * @example nd.polyadd([1, 2, 3], [10, 20]) // => [1, 12, 23]
 */
export const polyadd = termByTerm('polyadd', add);

/**
 * The difference of two polynomials.
 * @example nd.polysub([1, 2, 3], [10, 20]) // => [1, -8, -17]
 */
export const polysub = termByTerm('polysub', subtract);

/**
 * The product of two polynomials.
 * @example nd.polymul([1, 2], [1, -2]) // => [1, 0, -4]
 */
export const polymul = op('polymul', (a: unknown, b: unknown): NDArray => {
  const [left, right] = [padded(toCoefficients(a, 'a'), 1), padded(toCoefficients(b, 'b'), 1)];
  // The FFT would lose the small coefficients, which matter as much as the large ones.
  return convolve(wrap(left), wrap(right), { method: 'direct' });
}) as PolynomialOp;

/**
 * The quotient and remainder of two polynomials. If `b` starts with 0, they hold infinity or NaN.
 * @example nd.polydiv([1, 0, -3], [1, 2]) // => { quotient: [1, -2], remainder: [1] }
 */
export const polydiv = op(
  'polydiv',
  <A extends ArrayLike, B extends ArrayLike>(
    a: A,
    b: B,
  ): PolydivResult<Promote<MeanOf<DTypeOf<A>>, MeanOf<DTypeOf<B>>>> => {
    const [dividend, divisor] = [padded(toCoefficients(a, 'a'), 1), toCoefficients(b, 'b')];
    if (divisor.size === 0) fail('ERR_ND_SHAPE', 'b needs at least 1 coefficient, got shape [0]');
    const dtype = promote(quotientOf(dividend.dtype), quotientOf(divisor.dtype));
    const [degree, steps] = [divisor.size - 1, dividend.size - divisor.size + 1];
    // Long division turns this into the quotient's coefficients, and then the remainder's.
    const terms = copyOf(dividend, dtype);
    const zero = (): NDArray<never> => wrap(zerosView([1], dtype));
    if (steps < 1) return { quotient: zero(), remainder: wrap(terms) };
    const [leading, rest] = [sliced(divisor, 0, 0, 1), sliced(divisor, 0, 1, degree)];
    if (degree === 0) {
      return { quotient: wrap(DIVIDE([terms, leading], { dtype })), remainder: zero() };
    }
    const product = zerosView([degree], dtype);
    for (let step = 0; step < steps; step++) {
      const [term, later] = [sliced(terms, 0, step, 1), sliced(terms, 0, step + 1, degree)];
      DIVIDE([term, leading], { dtype }, term);
      SUBTRACT([later, MULTIPLY([term, rest], { dtype }, product)], { dtype }, later);
    }
    return {
      quotient: wrap(copyOf(sliced(terms, 0, 0, steps))),
      remainder: wrap(copyOf(sliced(terms, 0, steps, degree))),
    };
  },
);
