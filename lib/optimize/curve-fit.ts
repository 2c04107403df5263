import { requireFunction } from '../batching/run-watched.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { op } from '../runtime/op.js';
import { levenbergMarquardt } from './levenberg-marquardt.js';
import { Residuals } from './residuals.js';
import { arrayOf, requirePlainCode, toFinite, vectorOf } from './vectors.js';

/**
 * Finds the parameters `p` for which `model(x, p)` is nearest to `y` in least squares, by
 * Levenberg–Marquardt from `p0`, as SciPy's `curve_fit`. The square roots of the diagonal of `covariance`
 * are their standard errors. A fit that does not converge throws `ERR_ND_LINALG`.
 * @example const decay = (t, p) => t.multiply(p.get(1)).negative().exp().multiply(p.get(0));
 * const { parameters } = nd.optimize.curveFit(decay, [0, 1, 2, 3], [8.1, 3.9, 2.1, 1], [1, 1]);
 * parameters // => [8.07…, 0.69…]
 */
export const curveFit = op(
  'optimize.curveFit',
  (
    model: (x: NDArray<'float64'>, p: NDArray<'float64'>) => NDArray,
    x: ArrayLike,
    y: ArrayLike,
    p0: ArrayLike,
  ): { parameters: NDArray<'float64'>; covariance: NDArray<'float64'> } => {
    requireFunction(model, 'the model');
    requirePlainCode();
    const [inputs, targets, start] = [toFinite(x, 'x'), toFinite(y, 'y'), toFinite(p0, 'p0')];
    const count = start.size;
    if (start.ndim !== 1 || count === 0) {
      const fault = 'p0 must be a list of one or more parameters';
      fail('ERR_ND_SHAPE', `${fault}, got shape ${showShape(start.shape)}`);
    }
    if (targets.size < count) {
      const fault = `a fit needs as many points as parameters, but y has ${targets.size}`;
      fail('ERR_ND_SHAPE', `${fault} and p0 has ${count}`);
    }
    const fit = levenbergMarquardt(new Residuals(model, inputs, targets), vectorOf(start));
    return {
      parameters: arrayOf(fit.parameters, [count]),
      covariance: arrayOf(fit.covariance, [count, count]),
    };
  },
);
