import type { DTypeOf } from '../../../types/promotion.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { broadcastAll, sizeOf } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { broadcasted } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { toShape } from '../support/arguments.js';
import { toView } from '../support/convert.js';

/**
 * A read-only view of `x` stretched to `shape`.
 * @example nd.broadcastTo([1, 2], [2, 2]) // => [[1, 2], [1, 2]]
 */
export const broadcastTo = op(
  'broadcastTo',
  <X extends ArrayLike>(x: X, shape: Integers): NDArray<DTypeOf<X>> =>
    wrap(broadcasted(toView(x), toShape(shape))),
);

/**
 * Read-only views of the arrays, stretched to their common shape.
 * @example nd.broadcastArrays([[1], [2]], [3, 4]) // => [[[1, 1], [2, 2]], [[3, 4], [3, 4]]]
 */
export const broadcastArrays = op(
  'broadcastArrays',
  <Xs extends ArrayLike[]>(...xs: Xs): { [K in keyof Xs]: NDArray<DTypeOf<Xs[K]>> } => {
    const views = xs.map((x) => toView(x));
    const shape = broadcastAll(views.map((view) => view.shape));
    return views.map((view) => wrap(broadcasted(view, shape))) as never;
  },
  Infinity,
);

/**
 * The shape that arrays of these shapes broadcast to.
 * @example nd.broadcastShapes([5, 1, 3], [4, 1]) // => [5, 4, 3]
 */
export const broadcastShapes = op(
  'broadcastShapes',
  (...shapes: Integers[]): number[] => {
    const shape = broadcastAll(shapes.map((each) => toShape(each)));
    sizeOf(shape);
    return shape.slice();
  },
  Infinity,
);
