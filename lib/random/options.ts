import type { IntegerDType } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';

/** The shape of a draw and its options, either of which may be left out. */
export type ShapeAnd<Options> = [shape?: Integers, options?: Options] | [options: Options];

export type Precision = 'float32' | 'float64';

export interface StandardOptions<D extends Precision = Precision> {
  /** That of `out`, or else `'float64'`. */
  dtype?: D;
  /** A writable array, which is filled in C order and returned. */
  out?: NDArray<D>;
}

export interface StandardExponentialOptions<D extends Precision = Precision>
  extends StandardOptions<D> {
  /** The ziggurat, by default, or the inverse of the distribution function. */
  method?: 'zig' | 'inv';
}

export interface IntegersOptions<D extends IntegerDType | 'bool'> {
  /** `'int64'` by default. */
  dtype?: D;
  /** Whether `high` can be drawn; false by default. */
  endpoint?: boolean;
}

export interface ShuffleOptions {
  /** The axis whose slices move; 0 by default. */
  axis?: number;
}

export interface ChoiceOptions {
  /** Whether an element can be chosen again; true by default. */
  replace?: boolean;
  /** The probability of each element; equal by default. */
  p?: ArrayLike | null;
  /** The axis whose slices are chosen; 0 by default. */
  axis?: number;
  /** False is faster without replacement, but leaves the sample's order biased. */
  shuffle?: boolean;
}

/** A number n stands for the integers below n. */
export type Sampled<X> = X extends number | bigint ? 'int64' : DTypeOf<X>;
