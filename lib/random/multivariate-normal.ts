// Standard normal draws times a factor of the covariance: any F for which F Fᵀ is the covariance.

import { dtypes } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import { type NDArray, viewOf } from '../core/ndarray.js';
import { sameShape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { add, multiply, subtract } from '../ops/elementwise/arithmetic.js';
import { abs, sqrt } from '../ops/elementwise/basic.js';
import { matmul } from '../ops/products/matmul.js';
import { allclose } from '../ops/reductions/equality.js';
import { max } from '../ops/reductions/extrema.js';
import { readOptions, splitOptions, toChoice, toNonNegative } from '../ops/support/arguments.js';
import { readAt } from '../ops/support/read.js';
import { CHOLESKY } from '../primitives/linalg/cholesky.js';
import { EIGH } from '../primitives/linalg/eigh.js';
import { SVD } from '../primitives/linalg/svd.js';
import { DRAW } from '../primitives/random/draw.js';
import { transposed } from '../primitives/support/views.js';
import { drawOp } from './draw-op.js';
import type { MultivariateNormalOptions } from './options.js';
import { requireRank, shapeOfVectors, toRealParameter } from './parameters.js';

const { EPSILON } = Number;

/** With no `tol`, the covariance is not checked. */
type Factorize = (cov: View, tol: number | undefined) => View;

/** Factoring a valid `cov` errs by a few epsilons of its largest eigenvalue, which may exceed `tol`. */
function roundingOf(cov: View, values: View): number {
  const largest = Number(readAt(viewOf(max(abs(wrap(values)), { initial: 0 })), 0));
  return (64 + cov.shape[0]) * EPSILON * largest;
}

const bySvd: Factorize = (cov, tol) => {
  const [s, u, vh] = SVD([cov], { vectors: 'full' });
  if (tol !== undefined) {
    // Vh is the transpose of U only for a matrix that is symmetric and positive semidefinite.
    const valid = matmul(multiply(wrap(transposed(vh)), wrap(s)), wrap(vh));
    if (!allclose(valid, wrap(cov), { rtol: tol, atol: tol + roundingOf(cov, s) })) {
      const gap = readAt(viewOf(max(abs(subtract(valid, wrap(cov))))), 0);
      const detail = `it is off by ${gap}, and tol is ${tol}`;
      fail('ERR_ND_LINALG', `cov is not symmetric and positive semidefinite: ${detail}`);
    }
  }
  return viewOf(multiply(wrap(u), sqrt(wrap(s))));
};

const byEigh: Factorize = (cov, tol) => {
  const [values, vectors] = EIGH([cov], { isUpper: false, hasVectors: true });
  const least = values.size === 0 ? 0 : Number(readAt(values, 0));
  if (tol !== undefined && least < -tol - roundingOf(cov, values)) {
    const detail = `it has the eigenvalue ${least}, and tol is ${tol}`;
    fail('ERR_ND_LINALG', `cov is not positive semidefinite: ${detail}`);
  }
  return viewOf(multiply(wrap(vectors), sqrt(abs(wrap(values)))));
};

const FACTORIZATIONS = {
  svd: bySvd,
  eigh: byEigh,
  cholesky: (cov: View): View => CHOLESKY([cov], { isUpper: false }),
};

export const multivariateNormal = drawOp(
  'multivariateNormal',
  4,
  (stream, [mean, cov, ...rest]): NDArray => {
    const [[sizes], options] = splitOptions<MultivariateNormalOptions>(rest, 1);
    const given = readOptions(options, ['checkValid', 'tol', 'method']);
    const method = toChoice(given.method, 'method', ['svd', 'eigh', 'cholesky'], 'svd');
    const checks =
      toChoice(given.checkValid, 'checkValid', ['raise', 'ignore'], 'raise') === 'raise';
    const tol = toNonNegative(given.tol, 'tol', 1e-8);
    const centre = requireRank(toRealParameter(mean, 'mean'), 1, 'mean');
    const spread = toRealParameter(cov, 'cov');
    const square = [centre.size, centre.size];
    if (!sameShape(spread.shape, square)) {
      const shapes = `${showShape(square)} to match the mean, got ${showShape(spread.shape)}`;
      fail('ERR_ND_SHAPE', `cov must have shape ${shapes}`);
    }
    const shape = shapeOfVectors(sizes, centre.size);
    const factor = FACTORIZATIONS[method](spread, checks ? tol : undefined);
    const normals = DRAW([], {
      stream,
      distribution: 'standardNormal',
      shape,
      dtype: dtypes.float64,
    });
    return add(matmul(wrap(normals), wrap(transposed(factor))), wrap(centre));
  },
);
