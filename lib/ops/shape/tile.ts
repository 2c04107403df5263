import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { TILE } from '../../primitives/shape/tile.js';
import { op } from '../../runtime/op.js';
import { readOptions, toShape } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { type OutOptions, resultOf, toOut } from '../support/output.js';

/**
 * Repeats the whole of `x`, `reps` times along each axis. The shorter of its shape and `reps` is
 * padded with ones in front.
 * @example nd.tile([1, 2], [2, 2]) // => [[1, 2, 1, 2], [1, 2, 1, 2]]
 */
export const tile = op(
  'tile',
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    reps: Integers,
    options?: OutOptions<O>,
  ): NDArray<NoInfer<O>> => {
    const { out } = readOptions(options, ['out']);
    const source = toView(x);
    return resultOf(out, TILE([source], { reps: toShape(reps, 'reps') }, toOut(out)));
  },
);
