import type { DType } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import { dtypes, toOptionalDType } from '../core/dtype.js';
import { fail } from '../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { rint } from '../ops/elementwise/rounding.js';
import { readOptions, toBoolean, toChoice } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import type { Size } from '../primitives/image/batches.js';
import { RESIZE, RESIZE_NEAREST } from '../primitives/image/resize.js';
import { castTo } from '../primitives/support/copy.js';
import { op } from '../runtime/op.js';
import {
  type ImageOptions,
  type Images,
  toBlendDType,
  toImages,
  toResultSize,
} from './arguments.js';

const METHODS = ['bilinear', 'nearest', 'bicubic', 'area'] as const;

export interface ResizeOptions<D extends DType = DType> extends ImageOptions {
  /**
   * As the `mode` of PyTorch's `interpolate`. `'area'` averages the pixels that a result touches.
   * `'nearest'` takes any dtype, and the others uint8 and floats.
   * @default 'bilinear'
   */
  method?: (typeof METHODS)[number];
  /** Whether `'bilinear'` and `'bicubic'` widen their filter as they shrink, as Pillow does. @default false */
  antialias?: boolean;
  /** Whether `'bilinear'` and `'bicubic'` line up the centres of the corner pixels, and not their edges. @default false */
  alignCorners?: boolean;
  /** uint8 or a float. Values are not rescaled, and a float result is not rounded first. @default That of `x` */
  dtype?: D;
}

function resizeNearest(images: Images, size: Size, givenDType: unknown): View {
  const { view, layout } = images;
  const wanted = toOptionalDType(givenDType) ?? view.dtype;
  const dtype = wanted === view.dtype ? wanted : toBlendDType(images, wanted.name);
  const picked = RESIZE_NEAREST([view], { size, layout });
  // A cast alone would round towards zero.
  const needsRounding = dtype === dtypes.uint8 && view.dtype !== dtype;
  return castTo(needsRounding ? toView(rint(wrap(picked))) : picked, dtype);
}

/**
 * Images at another `[height, width]`, as from PyTorch's `interpolate`. A uint8 result is rounded and
 * saturated.
 * @example nd.image.resize([[0, 4]], [1, 4]) // => [[0, 1, 3, 4]]
 * nd.image.resize([[0, 3]], [1, 4], { alignCorners: true, dtype: 'uint8' }) // => [[0, 1, 2, 3]]
 * nd.image.resize([[1, 2]], [2, 4], { method: 'nearest' }) // => [[1, 1, 2, 2], [1, 1, 2, 2]]
 * nd.image.resize([[1, 3], [5, 7]], [1, 1], { method: 'area' }) // => [[4]]
 * const photo = nd.zeros([48, 64, 3], { dtype: 'uint8' });
 * nd.image.resize(photo, [12, 16], { method: 'bicubic', antialias: true }).shape // => [12, 16, 3]
 * nd.image.resize(nd.zeros([2, 3, 4, 4]), [8, 6], { layout: 'NCHW' }).shape // => [2, 3, 8, 6]
 */
export const resize = op(
  'image.resize',
  <X extends ArrayLike, D extends DType = DTypeOf<X>>(
    x: X,
    size: Integers,
    options?: ResizeOptions<D>,
  ): NDArray<NoInfer<D>> => {
    const given = readOptions(options, ['method', 'antialias', 'alignCorners', 'dtype', 'layout']);
    const method = toChoice(given.method, 'method', METHODS, 'bilinear');
    const antialias = toBoolean(given.antialias, 'antialias', false);
    const alignCorners = toBoolean(given.alignCorners, 'alignCorners', false);
    if ((antialias || alignCorners) && (method === 'nearest' || method === 'area')) {
      const option = antialias ? 'antialias' : 'alignCorners';
      fail('ERR_ND_ARGUMENT', `${option} applies to 'bilinear' and 'bicubic', not to '${method}'`);
    }
    const images = toImages(x, given.layout);
    const resultSize = toResultSize(size, images);
    if (method === 'nearest') return wrap(resizeNearest(images, resultSize, given.dtype));
    const dtype = toBlendDType(images, given.dtype);
    const { view, layout } = images;
    return wrap(
      RESIZE([view], { size: resultSize, method, antialias, alignCorners, layout, dtype }),
    );
  },
);
