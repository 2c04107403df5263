import type { DType, IntegerDType } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';

/** The shape of a draw and its options, either of which may be left out. */
export type ShapeAnd<Options> = [shape?: Integers, options?: Options] | [options: Options];

export type Precision = 'float32' | 'float64';

export interface StandardOptions<D extends Precision = Precision> {
  /** The dtype of the result. With `out`, it is that of `out`. @default 'float64' */
  dtype?: D;
  /** A writable array, which is filled in C order and returned. @default A new array */
  out?: NDArray<D>;
}

export interface StandardExponentialOptions<D extends Precision = Precision>
  extends StandardOptions<D> {
  /** The ziggurat method, or the inverse of the distribution function. @default 'zig' */
  method?: 'zig' | 'inv';
}

export interface IntegersOptions<D extends IntegerDType | 'bool'> {
  /** The dtype of the result. @default 'int64' */
  dtype?: D;
  /** Whether `high` can be drawn. @default false */
  endpoint?: boolean;
}

export interface ShuffleOptions {
  /** The axis whose slices move. @default 0 */
  axis?: number;
}

export interface PermutedOptions<O extends DType = DType> {
  /** The axis whose lanes are shuffled, or `null` to shuffle all the elements. @default null */
  axis?: number | null;
  /**
   * A writable array of the same shape, which is filled and returned. It may be `x`.
   * @default A new array
   */
  out?: NDArray<O>;
}

export interface MultivariateNormalOptions {
  /**
   * How `cov` is factored. `'cholesky'` is the fastest, and throws unless `cov` is positive
   * definite. It and `'eigh'` read only the lower triangle.
   * @default 'svd'
   */
  method?: 'svd' | 'eigh' | 'cholesky';
  /** Whether a `cov` that is not positive semidefinite throws. @default 'raise' */
  checkValid?: 'raise' | 'ignore';
  /** The rounding that this check allows. @default 1e-8 */
  tol?: number;
}

export interface MultivariateHypergeometricOptions {
  /**
   * `'marginals'` draws colour by colour, from fewer than 1e9 items. `'count'` draws item by item,
   * which suits small samples of many colours, and takes 8 bytes for each item in the urn.
   * @default 'marginals'
   */
  method?: 'marginals' | 'count';
}

export interface ChoiceOptions {
  /** Whether an element can be chosen again. @default true */
  replace?: boolean;
  /** The probability of each element, or `null` for equal ones. @default null */
  p?: ArrayLike | null;
  /** The axis whose slices are chosen. @default 0 */
  axis?: number;
  /**
   * Whether a sample without replacement is shuffled. False is faster, but leaves its order biased.
   * @default true
   */
  shuffle?: boolean;
}

/** A number n stands for the integers below n. */
export type Sampled<X> = X extends number | bigint ? 'int64' : DTypeOf<X>;
