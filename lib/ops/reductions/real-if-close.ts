import type { DTypeOf, RealOf } from '../../../types/promotion.js';
import { floatLimitsOf } from '../../core/floats.js';
import { type ArrayLike, type NDArray, viewOf } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { complexPart } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';
import { abs } from '../elementwise/basic.js';
import { less } from '../elementwise/comparison.js';
import { readOptions, toNonNegative } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { readAt } from '../support/read.js';
import { all } from './truth.js';

export interface RealIfCloseOptions {
  /** What each imaginary part must be below. Above 1, it counts in the dtype's epsilon. @default 100 */
  tol?: number;
}

/**
 * The real parts of `x`, as a view, if all its imaginary parts are near 0. Otherwise `x` as it is.
 * @example nd.realIfClose([{ re: 2, im: 1e-15 }]) // => [2]
 */
export const realIfClose = op(
  'realIfClose',
  <X extends ArrayLike>(
    x: X,
    options?: RealIfCloseOptions,
  ): NDArray<DTypeOf<X> | RealOf<DTypeOf<X>>> => {
    const tol = toNonNegative(readOptions(options, ['tol']).tol, 'tol', 100);
    const view = toView(x);
    if (view.dtype.kind !== 'complex') return wrap(view);
    requireEager('the dtype of the result depends on values', 'use real(x)');
    const limit = tol > 1 ? tol * floatLimitsOf(view.dtype).eps : tol;
    const isClose = readAt(viewOf(all(less(abs(wrap(complexPart(view, 1))), limit))), 0);
    return wrap(isClose ? complexPart(view, 0) : view);
  },
);
