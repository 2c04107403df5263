import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { op } from '../../runtime/op.js';
import { type DiagonalOptions, diagonal } from '../shape/diagonal.js';
import { readOptions } from '../support/arguments.js';
import type { OutOptions } from '../support/output.js';
import type { TotalOf } from './accumulator.js';
import { sum } from './sum-prod.js';

export interface TraceOptions<O extends DType = DType, T extends DType = DType>
  extends DiagonalOptions,
    OutOptions<O> {
  /**
   * The dtype to compute in, and of the result.
   * @default That of `x`, but bools and integers widen to 64 bits
   */
  dtype?: T;
}

const OPTIONS = ['offset', 'axis1', 'axis2', 'dtype', 'out'] as const;

/**
 * The sum of a diagonal, by default in the first two axes.
 * @example nd.trace([[1, 2], [3, 4]]) // => 5
 */
export const trace = op(
  'trace',
  <X extends ArrayLike, T extends DType = TotalOf<DTypeOf<X>>, O extends DType = T>(
    x: X,
    options?: TraceOptions<O, T>,
  ): NDArray<NoInfer<O>> => {
    const { offset, axis1, axis2, dtype, out } = readOptions(options, OPTIONS);
    const elements = diagonal<ArrayLike>(x, { offset, axis1, axis2 });
    return sum<ArrayLike, T, O>(elements, { axis: -1, dtype, out });
  },
);
