// Unlike `nd.diagonal` and `nd.trace`, these work on the last two axes.

import type { DType } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import type { TotalOf } from '../ops/reductions/accumulator.js';
import { sum } from '../ops/reductions/sum-prod.js';
import { diagonal as diagonalAlong } from '../ops/shape/diagonal.js';
import { readOptions } from '../ops/support/arguments.js';
import { op } from '../runtime/op.js';

export interface OffsetOptions {
  /** Which diagonal: 0 is the main one, and positive ones lie above it. @default 0 */
  offset?: number;
}

export interface MatrixTraceOptions<T extends DType = DType> extends OffsetOptions {
  /**
   * The dtype to compute in, and of the result.
   * @default That of `x`, but bools and integers widen to 64 bits
   */
  dtype?: T;
}

/**
 * A read-only view of a diagonal of each matrix in the last two axes.
 * @example nd.linalg.diagonal([[[1, 2], [3, 4]]]) // => [[1, 4]]
 */
export const diagonal = op(
  'linalg.diagonal',
  <X extends ArrayLike>(x: X, options?: OffsetOptions): NDArray<DTypeOf<X>> =>
    diagonalAlong(x, { offset: readOptions(options, ['offset']).offset, axis1: -2, axis2: -1 }),
);

/**
 * The sum of a diagonal of each matrix in the last two axes.
 * @example nd.linalg.trace([[[1, 2], [3, 4]]]) // => [5]
 */
export const trace = op(
  'linalg.trace',
  <X extends ArrayLike, T extends DType = TotalOf<DTypeOf<X>>>(
    x: X,
    options?: MatrixTraceOptions<T>,
  ): NDArray<NoInfer<T>> => {
    const { offset, dtype } = readOptions(options, ['offset', 'dtype']);
    return sum<ArrayLike, T, T>(diagonal<ArrayLike>(x, { offset }), { axis: -1, dtype });
  },
);
