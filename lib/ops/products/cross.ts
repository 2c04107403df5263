import { fail, showShape } from '../../core/errors.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { CROSS } from '../../primitives/linalg/cross.js';
import { withAxesLast } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toAxis } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import type { ProductOf } from './matmul.js';

export interface CrossAxes {
  /** The axis of `a` that holds the vectors. @default -1 */
  axisa?: number;
  /** The axis of `b` that holds the vectors. @default -1 */
  axisb?: number;
  /** The axis of the result that holds the vectors. @default -1 */
  axisc?: number;
  /** One axis for all three, which overrides them. @default Each has its own */
  axis?: number;
}

/** With the axis of the 3-vectors last. */
function toVectors(x: unknown, axis: number): View {
  const view = toView(x);
  const along = toAxis(axis, view.rank);
  if (view.shape[along] === 3) return withAxesLast(view, [along]);
  return fail('ERR_ND_SHAPE', `axis ${along} of shape ${showShape(view.shape)} must have size 3`);
}

export function crossOf(a: unknown, b: unknown, axes: CrossAxes): View {
  const { axisa = -1, axisb = -1, axisc = -1, axis } = axes;
  const [ofA, ofB, ofResult] = axis === undefined ? [axisa, axisb, axisc] : [axis, axis, axis];
  const [left, right] = [toVectors(a, ofA), toVectors(b, ofB)];
  return CROSS([left, right], { axis: toAxis(ofResult, Math.max(left.rank, right.rank)) });
}

/**
 * The cross products of 3-vectors along an axis, the last by default, broadcast over the others.
 * @example nd.cross([1, 0, 0], [[0, 1, 0], [0, 0, 1]]) // => [[0, 0, 1], [0, -1, 0]]
 */
export const cross = op(
  'cross',
  <A extends ArrayLike, B extends ArrayLike>(
    a: A,
    b: B,
    options?: CrossAxes,
  ): NDArray<ProductOf<A, B>> =>
    wrap(crossOf(a, b, readOptions(options, ['axisa', 'axisb', 'axisc', 'axis']))),
);
