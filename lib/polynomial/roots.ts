// From coefficients to roots, and back.

import type { Promote } from '../../types/promotion.js';
import { dtypes } from '../core/dtype.js';
import { fail, show, showShape } from '../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import { promote } from '../core/promotion.js';
import type { View } from '../core/view.js';
import { type FactorOf, factorDType, requireSquare } from '../linalg/operands.js';
import { wrap } from '../memory/scope.js';
import { flatnonzero } from '../ops/indexing/nonzero.js';
import { eye } from '../ops/shape/diagonal.js';
import { roll } from '../ops/shape/roll.js';
import { toView } from '../ops/support/convert.js';
import { readAt } from '../ops/support/read.js';
import { zerosView } from '../primitives/creation/zeros.js';
import { DIVIDE, MULTIPLY, SUBTRACT } from '../primitives/elementwise/common.js';
import { EIG } from '../primitives/linalg/eig.js';
import { copyInto } from '../primitives/support/assign.js';
import { scalarView } from '../primitives/support/constants.js';
import { castTo, copyOf } from '../primitives/support/copy.js';
import { complexPart, sliced } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { requireOutside } from '../runtime/reading.js';
import { toCoefficients } from './coefficients.js';

/** The matrix whose eigenvalues are the roots, in double precision. `p` does not start with 0. */
function companionOf(p: View): View {
  const degree = p.size - 1;
  const dtype = promote(p.dtype, dtypes.float64);
  const matrix = viewOf(eye(degree, { k: -1, dtype: dtype.name }));
  const ratios = DIVIDE([sliced(p, 0, 1, degree), sliced(p, 0, 0, 1)], { dtype });
  if (!wrap(ratios).isfinite().all().item()) {
    fail('ERR_ND_LINALG', `p overflows when divided by its leading ${show(readAt(p, 0))}`);
  }
  const top = sliced(matrix, 0, 0, 1);
  SUBTRACT([top, ratios], { dtype }, top);
  return matrix;
}

/**
 * The roots of a polynomial, in no set order and always complex. Leading zeros lower its degree, so
 * this cannot be used inside `compile`, `offload` or `vmap`.
 * @example nd.real(nd.roots([1, -3, 2])) // => [2.000…, 1.000…]
 */
export const roots = op(
  'roots',
  <P extends ArrayLike>(p: P): NDArray<Promote<FactorOf<P>, 'complex64'>> => {
    requireOutside('vmap', 'the number of roots depends on values', 'call it outside');
    const given = toCoefficients(p, 'p');
    const dtype = promote(factorDType(given.dtype), dtypes.complex64);
    if (!wrap(given).isfinite().all().item()) fail('ERR_ND_LINALG', 'p holds NaN or infinity');
    const places = viewOf(flatnonzero(wrap(given)));
    const first = places.size === 0 ? given.size : Number(readAt(places, 0));
    if (first >= given.size - 1) return wrap(zerosView([0], dtype));
    const companion = companionOf(sliced(given, 0, first, given.size - first));
    const [values] = EIG([companion], { hasVectors: false });
    // LAPACK sets the roots at 0 apart, exactly, and puts them first. NumPy has them last.
    const zeroCount = given.size - 1 - Number(readAt(places, places.size - 1));
    return wrap(castTo(viewOf(roll(wrap(values), -zeroCount)), dtype));
  },
);

/** Multiplies by one factor `x - root` at a time. */
function expanded(zeros: View): View {
  const { dtype, size } = zeros;
  const [terms, products] = [zerosView([size + 1], dtype), zerosView([size], dtype)];
  copyInto(sliced(terms, 0, 0, 1), scalarView(1, dtype));
  for (let count = 1; count <= size; count++) {
    const factors = [sliced(terms, 0, 0, count), sliced(zeros, 0, count - 1, 1)];
    const later = sliced(terms, 0, 1, count);
    SUBTRACT(
      [later, MULTIPLY(factors, { dtype }, sliced(products, 0, 0, count))],
      { dtype },
      later,
    );
  }
  return terms;
}

/**
 * The coefficients, starting with 1, of the polynomial that has these roots, or of a square matrix's
 * characteristic polynomial. They are complex whenever `x` is.
 * @example nd.poly([1, 2]) // => [1, -3, 2]
 * nd.poly([[1, 5], [0, 2]]) // => [1, -3, 2]
 */
export const poly = op('poly', <X extends ArrayLike>(x: X): NDArray<FactorOf<X>> => {
  const view = toView(x);
  if (view.rank > 2) {
    fail('ERR_ND_SHAPE', `needs roots or a square matrix, got shape ${showShape(view.shape)}`);
  }
  const dtype = factorDType(view.dtype);
  const wide = castTo(view, promote(dtype, dtypes.float64));
  if (view.rank < 2) return wrap(castTo(expanded(toCoefficients(wrap(wide), 'x')), dtype));
  const terms = expanded(EIG([requireSquare(wide)], { hasVectors: false })[0]);
  return wrap(copyOf(dtype.kind === 'complex' ? terms : complexPart(terms, 0), dtype));
});
