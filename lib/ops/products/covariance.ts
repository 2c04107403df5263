import type { DType } from '../../../types/dtype.js';
import type { DTypeOf, Promote } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { fail, showShape } from '../../core/errors.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { promoteAll, realOf, widenHalf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { CHECK_COV_WEIGHTS } from '../../primitives/products/covariance.js';
import { multiplied } from '../../primitives/products/matmul.js';
import { castTo } from '../../primitives/support/copy.js';
import { transposed, withNewAxes } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { multiply, subtract } from '../elementwise/arithmetic.js';
import { sqrt } from '../elementwise/basic.js';
import { clip } from '../elementwise/clip.js';
import { imag, real } from '../elementwise/complex.js';
import { divide } from '../elementwise/division.js';
import { maximum } from '../elementwise/extrema.js';
import { type InexactDType, requireInexact } from '../reductions/accumulator.js';
import { mean } from '../reductions/mean.js';
import { sum } from '../reductions/sum-prod.js';
import { squeeze } from '../shape/axes.js';
import { diagonal } from '../shape/diagonal.js';
import { concatenate } from '../shape/join.js';
import { readOptions, toBoolean, toInteger } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { requestedDType } from '../support/operands.js';
import { conjugated } from './contract.js';
import { dot } from './dot.js';
import { outer } from './outer.js';

export interface CorrcoefOptions<Y extends ArrayLike = ArrayLike, T extends DType = DType> {
  /** More variables, with as many observations. @default None */
  y?: Y;
  /** Whether each row is a variable. If false, each column is. @default true */
  rowvar?: boolean;
  /**
   * The dtype to compute in, and of the result.
   * @default Double precision: float64 or complex128
   */
  dtype?: T;
}

export interface CovOptions<Y extends ArrayLike = ArrayLike, T extends DType = DType>
  extends CorrcoefOptions<Y, T> {
  /** Whether to divide by the number of observations, and not by one less. @default false */
  bias?: boolean;
  /**
   * What to take from the number of observations to get the divisor. It overrides `bias`.
   * @default One, or zero with `bias`
   */
  ddof?: number;
  /** How many times each observation occurred. @default Once each */
  fweights?: ArrayLike;
  /** The relative weight of each observation. @default Equal weights */
  aweights?: ArrayLike;
}

type CovarianceOf<X, Y> = Promote<'float64', Promote<DTypeOf<X>, DTypeOf<Y>>> & InexactDType;

/** The observations, in the orientation given, so that they are never transposed in memory. */
interface Observations {
  readonly values: NDArray;
  /** The axis along which the observations of a variable lie. */
  readonly axis: number;
  readonly count: number;
  readonly dtype: DTypeInfo;
}

function readObservations(x: unknown, { y, rowvar, dtype }: CorrcoefOptions): Observations {
  const axis = toBoolean(rowvar, 'rowvar', true) ? 1 : 0;
  const tables = (y === undefined ? [x] : [x, y]).map((each) => {
    const view = toView(each);
    if (view.rank > 2) fail('ERR_ND_SHAPE', `takes up to 2 axes, got ${showShape(view.shape)}`);
    return view.rank === 2 ? view : withNewAxes(view, view.rank === 1 ? [1 - axis] : [0, 1]);
  });
  const [count, other = count] = tables.map((table) => table.shape[axis]);
  if (other !== count) fail('ERR_ND_SHAPE', `x has ${count} observations, but y has ${other}`);
  const arrays = tables.map((table) => wrap(table));
  return {
    values: arrays.length === 1 ? arrays[0] : concatenate(arrays, { axis: 1 - axis }),
    axis,
    count,
    dtype:
      dtype === undefined
        ? promoteAll([dtypes.float64, ...tables.map((table) => table.dtype)])
        : requireInexact(requestedDType(dtype, tables)),
  };
}

function readWeights(weights: unknown, name: string, count: number): NDArray | undefined {
  if (weights === undefined) return undefined;
  const view = toView(weights);
  if (view.dtype.kind === 'complex') fail('ERR_ND_DTYPE', `${name} cannot be complex`);
  if (view.rank !== 1 || view.size !== count) {
    fail('ERR_ND_SHAPE', `${name} must have shape [${count}], got ${showShape(view.shape)}`);
  }
  return wrap(CHECK_COV_WEIGHTS([view], { areCounts: name === 'fweights' }));
}

/** The sums of the products of each pair of variables, over `divisor`. */
function productsOf(deviations: NDArray, axis: number, divisor: NDArray | number): NDArray {
  const rows = axis === 1 ? viewOf(deviations) : transposed(viewOf(deviations));
  const products = wrap(multiplied(rows, transposed(conjugated(rows))));
  return divide(products, divisor, { out: products });
}

function covarianceOf(observations: Observations, options: CovOptions): NDArray {
  const { values, axis, count } = observations;
  const working = widenHalf(observations.dtype);
  const dtype = working.name as InexactDType;
  const isBiased = toBoolean(options.bias, 'bias', false);
  const ddof = options.ddof === undefined ? Number(!isBiased) : toInteger(options.ddof, 'ddof');
  const counts = readWeights(options.fweights, 'fweights', count);
  const shares = readWeights(options.aweights, 'aweights', count);
  const weights = counts && shares ? multiply(counts, shares) : (counts ?? shares);
  if (weights === undefined) {
    const centre = mean(values, { axis, keepdims: true, dtype });
    return productsOf(subtract(values, centre, { dtype }), axis, Math.max(count - ddof, 0));
  }

  const total = sum(weights);
  const aligned = (list: NDArray): NDArray =>
    wrap(withNewAxes(castTo(viewOf(list), realOf(working)), [1 - axis]));
  const along = aligned(weights);
  const weighted = sum(multiply(values, along, { dtype }), { axis, keepdims: true });
  const deviations = subtract(values, divide(weighted, total), { dtype });
  // The root goes on both sides, which keeps the result exactly symmetric.
  // Taking two roots keeps the infinite slope at a count of 0 out of the shares' gradient.
  const roots = counts && shares ? aligned(multiply(sqrt(counts), sqrt(shares))) : sqrt(along);
  multiply(deviations, roots, { out: deviations });
  const lost = shares === undefined ? ddof : multiply(divide(dot(weights, shares), total), ddof);
  return productsOf(deviations, axis, maximum(subtract(total, lost), 0));
}

function finish<T extends DType>(matrix: NDArray, dtype: DTypeInfo): NDArray<T> {
  const view: View = castTo(viewOf(matrix), dtype);
  return squeeze(wrap(view)) as NDArray<T>;
}

/**
 * The covariance matrix of the rows, or with `rowvar: false` of the columns. One variable gives
 * rank 0.
 * @example nd.cov([[0, 1, 2], [2, 1, 0]]) // => [[1, -1], [-1, 1]]
 */
export const cov = op(
  'cov',
  <X extends ArrayLike, Y extends ArrayLike = X, T extends InexactDType = CovarianceOf<X, Y>>(
    x: X,
    options?: CovOptions<Y, T>,
  ): NDArray<NoInfer<T>> => {
    const known = ['y', 'rowvar', 'dtype', 'bias', 'ddof', 'fweights', 'aweights'] as const;
    const given = readOptions(options, known);
    const observations = readObservations(x, given);
    return finish(covarianceOf(observations, given), observations.dtype);
  },
);

/**
 * Pearson's correlation coefficients of the rows, or with `rowvar: false` of the columns.
 * @example nd.corrcoef([0, 1, 2], { y: [4, 2, 0] }) // => [[1, -1], [-1, 1]]
 */
export const corrcoef = op(
  'corrcoef',
  <X extends ArrayLike, Y extends ArrayLike = X, T extends InexactDType = CovarianceOf<X, Y>>(
    x: X,
    options?: CorrcoefOptions<Y, T>,
  ): NDArray<NoInfer<T>> => {
    const observations = readObservations(x, readOptions(options, ['y', 'rowvar', 'dtype']));
    const matrix = covarianceOf(observations, {});
    const deviations = sqrt(real(diagonal(matrix)));
    divide(matrix, outer(deviations, deviations), { out: matrix });
    // Rounding can carry a coefficient past 1.
    const parts = observations.dtype.kind === 'complex' ? [real(matrix), imag(matrix)] : [matrix];
    for (const part of parts) clip(part, -1, 1, { out: part });
    return finish(matrix, observations.dtype);
  },
);
