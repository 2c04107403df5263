// Views that reorder, add or remove axes.

import type { DTypeOf } from '../../../types/promotion.js';
import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { checkRank, range } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import {
  permuted,
  reversedAxes,
  transposed,
  withNewAxes,
  withoutAxes,
} from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { toAxes, toIntegers } from '../support/arguments.js';
import { toMatrices, toView } from '../support/convert.js';

/**
 * A view with the axes in the given order, or reversed.
 * @example nd.zeros([1080, 1920, 3]).transpose([2, 0, 1]).shape // => [3, 1080, 1920]
 */
export const transpose = op(
  'transpose',
  <X extends ArrayLike>(x: X, axes?: Integers): NDArray<DTypeOf<X>> => {
    const view = toView(x);
    if (axes === undefined) return wrap(reversedAxes(view));
    const order = toAxes(axes, view.rank, 'axes');
    if (order.length !== view.rank) {
      fail('ERR_ND_AXIS', `axes ${showShape(order)} must name all ${view.rank} axes`);
    }
    return wrap(permuted(view, order));
  },
);

/**
 * The Array API's name for `transpose`.
 * @example nd.permuteDims([[1, 2]], [1, 0]) // => [[1], [2]]
 */
export const permuteDims = transpose;

/**
 * A view with the last two axes swapped; also `x.mT`.
 * @example nd.matrixTranspose(nd.zeros([5, 2, 3])).shape // => [5, 3, 2]
 */
export const matrixTranspose = op(
  'matrixTranspose',
  <X extends ArrayLike>(x: X): NDArray<DTypeOf<X>> => wrap(transposed(toMatrices(x))),
);

/**
 * A view without the given axes of size 1, or without all such axes.
 * @example nd.squeeze([[[1], [2]]]) // => [1, 2]
 */
export const squeeze = op(
  'squeeze',
  <X extends ArrayLike>(x: X, axis?: Integers): NDArray<DTypeOf<X>> => {
    const view = toView(x);
    const isUnit = (each: number): boolean => view.shape[each] === 1;
    const axes = axis === undefined ? range(view.rank).filter(isUnit) : toAxes(axis, view.rank);
    if (!axes.every(isUnit)) {
      const where = `axes ${showShape(axes)} of shape ${showShape(view.shape)}`;
      fail('ERR_ND_SHAPE', `${where} must have size 1`);
    }
    return wrap(withoutAxes(view, axes));
  },
);

/**
 * A view with axes of size 1 at the given positions of the result.
 * @example nd.expandDims([1, 2], -1) // => [[1], [2]]
 */
export const expandDims = op(
  'expandDims',
  <X extends ArrayLike>(x: X, axis: Integers): NDArray<DTypeOf<X>> => {
    const view = toView(x);
    const positions = toIntegers(axis, 'axis');
    checkRank(view.rank + positions.length);
    return wrap(withNewAxes(view, toAxes(positions, view.rank + positions.length)));
  },
);
