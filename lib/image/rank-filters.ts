// The filters that choose one pixel of a rectangle by its rank.

import type { DTypeOf } from '../../types/promotion.js';
import { requireReal } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toInteger } from '../ops/support/arguments.js';
import {
  MEDIAN_FILTER,
  MORPHOLOGY,
  type RankAttributes,
} from '../primitives/image/rank-filters.js';
import { op } from '../runtime/op.js';
import {
  type BorderOptions,
  forImages,
  type Images,
  requireSmallWindow,
  toImages,
  toMode,
  toPair,
} from './arguments.js';

function readArguments(
  x: unknown,
  size: unknown,
  options?: BorderOptions,
): [Images, RankAttributes] {
  const given = readOptions(options, ['mode', 'layout']);
  const [height, width] = toPair(size, 'size', toInteger);
  const images = toImages(x, given.layout);
  requireReal(images.view.dtype);
  if (height < 1 || width < 1) {
    const found = `got ${showShape([height, width])}, ${forImages(images)}`;
    fail('ERR_ND_SHAPE', `size must be at least 1, ${found}`);
  }
  return [images, { height, width, mode: toMode(given.mode), layout: images.layout }];
}

function morphology([images, window]: [Images, RankAttributes], isDilation: boolean): View {
  // A window that reaches a whole side's length each way already holds all that a larger one would.
  const height = Math.min(window.height, 2 * images.size[0] + 1);
  const width = Math.min(window.width, 2 * images.size[1] + 1);
  return MORPHOLOGY([images.view], { ...window, height, width, isDilation });
}

/**
 * The least pixel in a rectangle around each, as from SciPy's `grey_erosion`. It shrinks the true
 * regions of a mask. `size` is the rectangle's side, or its `[height, width]`. NaN ranks largest.
 * @example nd.image.erode([[5, 4, 3, 9, 9]], 3) // => [[4, 3, 3, 3, 9]]
 * nd.image.erode([[true, true, true]], [1, 3], { mode: 'constant' }) // => [[false, true, false]]
 */
export const erode = op(
  'image.erode',
  <X extends ArrayLike>(x: X, size: Integers, options?: BorderOptions): NDArray<DTypeOf<X>> =>
    wrap(morphology(readArguments(x, size, options), false)),
);

/**
 * The greatest pixel in a rectangle around each, as from SciPy's `grey_dilation`. It grows the true
 * regions of a mask. `size` is the rectangle's side, or its `[height, width]`. NaN ranks largest.
 * @example nd.image.dilate([[0, 0, 7, 0, 0]], 3) // => [[0, 7, 7, 7, 0]]
 * nd.image.dilate([[7, 0, 0, 0]], [1, 3], { mode: 'wrap' }) // => [[7, 7, 0, 7]]
 */
export const dilate = op(
  'image.dilate',
  <X extends ArrayLike>(x: X, size: Integers, options?: BorderOptions): NDArray<DTypeOf<X>> =>
    wrap(morphology(readArguments(x, size, options), true)),
);

/**
 * The middle pixel in a rectangle around each, as from SciPy's `median_filter`; of two middles, the
 * greater. `size` is the rectangle's side, or its `[height, width]`. NaN ranks largest.
 * @example nd.image.median([[1, 2, 99, 4, 5]], 3) // => [[1, 2, 4, 5, 5]]
 * nd.image.median([[1, 2, 99, 4, 5]], [1, 3], { mode: 'constant' }) // => [[1, 2, 4, 5, 4]]
 */
export const median = op(
  'image.median',
  <X extends ArrayLike>(x: X, size: Integers, options?: BorderOptions): NDArray<DTypeOf<X>> => {
    const [images, window] = readArguments(x, size, options);
    requireSmallWindow([window.height, window.width], images);
    return wrap(MEDIAN_FILTER([images.view], window));
  },
);
