import type { DTypeOf } from '../../types/promotion.js';
import { requireReal } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';
import { sameShape } from '../core/shape.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toChoice } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { WARP_AFFINE, WARP_METHODS } from '../primitives/image/warp-affine.js';
import { castTo } from '../primitives/support/copy.js';
import { reshaped } from '../primitives/support/views.js';
import { op } from '../runtime/op.js';
import {
  forImages,
  type ImageOptions,
  type Images,
  requirePixels,
  toImages,
  toResultSize,
} from './arguments.js';

export interface WarpAffineOptions extends ImageOptions {
  /** `'nearest'` takes any dtype, and the others uint8 and floats. @default 'bilinear' */
  method?: (typeof WARP_METHODS)[number];
  /** What lies around the source: one value, or one for each channel, stored in the image's dtype. @default 0 */
  fill?: ArrayLike;
}

function toMatrix(value: unknown, images: Images): View {
  const matrix = toView(value);
  requireReal(matrix.dtype, 'the matrix');
  if (sameShape(matrix.shape, [2, 3])) return matrix;
  const found = `got ${showShape(matrix.shape)}, ${forImages(images)}`;
  return fail('ERR_ND_SHAPE', `the matrix must have shape [2, 3], ${found}`);
}

function toFill(value: unknown, images: Images): View {
  const { dtype } = images.view;
  const fill = toView(value, dtype);
  if (fill.rank > 1 || (fill.size !== 1 && fill.size !== images.channels)) {
    const found = `got shape ${showShape(fill.shape)}, ${forImages(images)}`;
    fail('ERR_ND_SHAPE', `fill must have one value or one for each channel, ${found}`);
  }
  return reshaped(castTo(fill, dtype), [fill.size]);
}

/**
 * Moves, turns, scales or shears images, into a result of `[height, width]`. As in OpenCV, `matrix` is
 * `[[a, b, c], [d, e, f]]`, and takes the source's pixel in column x and row y to column
 * `a * x + b * y + c` and row `d * x + e * y + f`. A matrix with no inverse gives only `fill`.
 * @example const right = [[1, 0, 1], [0, 1, 0]];
 * nd.image.warpAffine([[1, 2, 3]], right, [1, 3], { fill: 9 }) // => [[9, 1, 2]]
 * nd.image.warpAffine([[2, 4]], [[2, 0, 0], [0, 1, 0]], [1, 4]) // => [[2, 3, 4, 2]]
 * const swap = [[0, 1, 0], [1, 0, 0]];
 * nd.image.warpAffine([[[1, 2]]], swap, [2, 1], { method: 'nearest', layout: 'NCHW' }) // => [[[1], [2]]]
 */
export const warpAffine = op(
  'image.warpAffine',
  <X extends ArrayLike>(
    x: X,
    matrix: ArrayLike,
    size: Integers,
    options?: WarpAffineOptions,
  ): NDArray<DTypeOf<X>> => {
    const { fill = 0, ...given } = readOptions(options, ['method', 'fill', 'layout']);
    const method = toChoice(given.method, 'method', WARP_METHODS, 'bilinear');
    const images = toImages(x, given.layout);
    if (method !== 'nearest') requirePixels(images);
    const attributes = { size: toResultSize(size, images), method, layout: images.layout };
    return wrap(
      WARP_AFFINE([images.view, toMatrix(matrix, images), toFill(fill, images)], attributes),
    );
  },
);
