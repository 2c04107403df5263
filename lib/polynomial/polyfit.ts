import type { DType } from '../../types/dtype.js';
import type { Promote } from '../../types/promotion.js';
import { dtypes } from '../core/dtype.js';
import { fail, show, showShape } from '../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../core/ndarray.js';
import { promote } from '../core/promotion.js';
import type { View } from '../core/view.js';
import { qr } from '../linalg/factor.js';
import { lstsq } from '../linalg/lstsq.js';
import { vectorNorm } from '../linalg/norm.js';
import { inv } from '../linalg/solve.js';
import { wrap } from '../memory/scope.js';
import { where } from '../ops/elementwise/where.js';
import type { ProductOf } from '../ops/products/matmul.js';
import { readOptions, toBoolean, toCount } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { requireList } from '../ops/support/lists.js';
import { CHECK_FIT_POINTS, CHECK_FIT_RANK } from '../primitives/polynomial/fit-checks.js';
import { castTo } from '../primitives/support/copy.js';
import { withNewAxes } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import { powersOf } from './vander.js';

export interface PolyfitOptions {
  /**
   * A real weight for each point, which multiplies its error: `1 / sigma`, not `1 / sigma²`.
   * @default All 1
   */
  w?: ArrayLike;
  /**
   * Whether to return `{ coefficients, covariance }`. With `true` the covariance is scaled by the
   * scatter of the points about the fit. `'unscaled'` trusts the weights to be `1 / sigma`.
   * @default false
   */
  cov?: boolean | 'unscaled';
  /**
   * Whether to return `{ coefficients, residuals, rank, singularValues }`, even if the rank is too
   * low to determine the coefficients.
   * @default false
   */
  full?: boolean;
  /**
   * Singular values up to this share of the largest do not count towards the rank.
   * @default The number of points times the epsilon of float64
   */
  rcond?: number;
}

export interface PolyfitWithCovariance<D extends DType> {
  coefficients: NDArray<D>;
  /** The roots of its diagonal are the standard errors. A last axis goes over the columns of `y`. */
  covariance: NDArray<D>;
}

export interface PolyfitInFull<D extends DType> {
  coefficients: NDArray<D>;
  /** The sum of the squared weighted errors for each column of `y`. */
  residuals: NDArray<'float64'>;
  /** The fit is unique if this is `deg + 1`. */
  rank: NDArray<'int64'>;
  /** Of the weighted powers of `x`, with each power scaled to norm 1. */
  singularValues: NDArray<'float64'>;
}

type FitOf<X, Y> = Promote<ProductOf<X, Y>, 'float64'>;

export interface Polyfit {
  <X extends ArrayLike, Y extends ArrayLike>(
    x: X,
    y: Y,
    deg: number,
    options?: PolyfitOptions & { cov?: false; full?: false },
  ): NDArray<FitOf<X, Y>>;
  <X extends ArrayLike, Y extends ArrayLike>(
    x: X,
    y: Y,
    deg: number,
    options: PolyfitOptions & { cov: true | 'unscaled'; full?: false },
  ): PolyfitWithCovariance<FitOf<X, Y>>;
  <X extends ArrayLike, Y extends ArrayLike>(
    x: X,
    y: Y,
    deg: number,
    options: PolyfitOptions & { cov?: false; full: true },
  ): PolyfitInFull<FitOf<X, Y>>;
}

const inDouble = (view: View): View => castTo(view, promote(view.dtype, dtypes.float64));

function toPerPoint(value: unknown, what: string, x: View, mostAxes: number): View {
  const view = toView(value);
  if (view.shape[0] === x.size && view.rank <= mostAxes) return inDouble(view);
  const expected = mostAxes === 1 ? `[${x.size}]` : `[${x.size}] or [${x.size}, k]`;
  const fault = `x has ${x.size} points, so ${what} must have shape ${expected}`;
  return fail('ERR_ND_SHAPE', `${fault}, got ${showShape(view.shape)}`);
}

function requireEnoughPoints(count: number, degree: number, needsScatter: boolean): void {
  const least = degree + (needsScatter ? 2 : 1);
  if (count >= least) return;
  const subject = `${needsScatter ? 'the covariance of ' : ''}a fit of degree ${degree}`;
  const points = least === 1 ? '1 point' : `${least} points`;
  fail('ERR_ND_SHAPE', `${subject} needs at least ${points}, got ${count}`);
}

/** The weighted equations. Each power is divided by its norm, which conditions them far better. */
function equationsOf(x: View, y: View, w: View | undefined, degree: number) {
  const columns = y.rank === 1 ? withNewAxes(y, [1]) : y;
  CHECK_FIT_POINTS(w ? [x, columns, w] : [x, columns], undefined);
  let powers: NDArray = wrap(powersOf(x, degree + 1));
  let sides: NDArray = wrap(columns);
  if (w !== undefined) {
    powers = powers.multiply(wrap(w));
    sides = sides.multiply(wrap(withNewAxes(w, [1])));
  }
  const norms = vectorNorm(powers, { axis: 1, keepdims: true });
  const scales: NDArray = where(norms.equal(0), 1, norms);
  return { matrix: powers.divide(scales).transpose(), sides, scales };
}

/** The inverse of the normal equations' matrix. Forming that matrix would square the condition. */
function unscaledCovariance(matrix: NDArray, scales: NDArray): NDArray {
  const root = inv(qr(matrix, { mode: 'r' })).divide(scales);
  return root.matmul(root.conj().transpose());
}

/**
 * The coefficients, highest power first, of the polynomial of degree `deg` that is nearest to the
 * points in least squares. Each column of a matrix `y` gets a column of them. It computes in double
 * precision, and throws `ERR_ND_LINALG` if the points do not determine the coefficients.
 * @example nd.polyfit([0, 1, 2, 3], [1, 3, 4, 7], 1) // => [1.900…, 0.900…]
 * nd.polyfit([0, 1, 2, 3], [1, 3, 4, 7], 1, { cov: true }).covariance // => [[0.070…, -0.105…], [-0.105…, 0.245…]]
 * nd.polyfit([1, 1, 1], [1, 2, 3], 1) // => throws ERR_ND_LINALG
 */
export const polyfit = op(
  'polyfit',
  (x: unknown, y: unknown, deg: number, options?: PolyfitOptions): unknown => {
    const { w, cov = false, full, rcond } = readOptions(options, ['w', 'cov', 'full', 'rcond']);
    if (typeof cov !== 'boolean' && cov !== 'unscaled') {
      fail('ERR_ND_ARGUMENT', `cov must be true, false or 'unscaled', got ${show(cov)}`);
    }
    const isFull = toBoolean(full, 'full', false);
    if (isFull && cov) fail('ERR_ND_ARGUMENT', 'takes cov or full, not both');
    const degree = toCount(deg, 'deg');
    const points = inDouble(requireList(toView(x), 'x'));
    const values = toPerPoint(y, 'y', points, 2);
    const weights = w === undefined ? undefined : toPerPoint(w, 'w', points, 1);
    if (weights?.dtype.kind === 'complex') fail('ERR_ND_DTYPE', 'w cannot be complex');
    requireEnoughPoints(points.size, degree, cov === true);

    const { matrix, sides, scales } = equationsOf(points, values, weights, degree);
    const { x: solution, residuals, rank, s } = lstsq(matrix, sides, { rcond });
    const columns = solution.divide(scales);
    const coefficients = values.rank === 1 ? columns.squeeze(1) : columns;
    if (isFull) return { coefficients, residuals, rank, singularValues: s };
    CHECK_FIT_RANK([viewOf(rank)], { degree });
    if (!cov) return coefficients;
    const unscaled = unscaledCovariance(matrix, scales).astype(columns.dtype);
    const variances = cov === true ? residuals.divide(points.size - degree - 1) : 1;
    const covariances = unscaled.expandDims(2).multiply(variances);
    return { coefficients, covariance: values.rank === 1 ? covariances.squeeze(2) : covariances };
  },
) as Polyfit;
