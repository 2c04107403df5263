import type { DTypeOf } from '../../../types/promotion.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import { sizeOf } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { toShape } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { cycledCopy } from '../support/cycled.js';

/**
 * A new array of `shape`, filled with the elements of `x` in C order, cut short or repeated. An
 * empty `x` gives zeros. To scale a picture, use `image.resize`.
 * @example nd.resize([1, 2, 3], [2, 2]) // => [[1, 2], [3, 1]]
 */
export const resize = op(
  'resize',
  <X extends ArrayLike>(x: X, shape: Integers): NDArray<DTypeOf<X>> => {
    const [source, sizes] = [toView(x), toShape(shape)];
    if (source.size === 0) return wrap(zerosView(sizes, source.dtype));
    return wrap(reshaped(cycledCopy(source, sizeOf(sizes)), sizes));
  },
);
