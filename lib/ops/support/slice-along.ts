import { type NDArray, viewOf } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { sliced } from '../../primitives/support/views.js';

/** A view of `length` entries along one axis. Nothing checks that they lie within it. */
export function sliceAlong(
  x: NDArray,
  axis: number,
  start: number,
  length: number,
  step = 1,
): NDArray {
  return wrap(sliced(viewOf(x), axis, start, length, step));
}
