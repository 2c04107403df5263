// The filters that are weighted sums of pixels.

import type { DType } from '../../types/dtype.js';
import type { DTypeOf } from '../../types/promotion.js';
import { dtypes, requireReal } from '../core/dtype.js';
import { fail, show, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toAxis, toNumber } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { heightAxis } from '../primitives/image/batches.js';
import { FILTER, GAUSSIAN_BLUR } from '../primitives/image/filters.js';
import { op } from '../runtime/op.js';
import {
  type BorderOptions,
  forImages,
  type Images,
  requirePixels,
  requireSmallWindow,
  toBlendDType,
  toImages,
  toMode,
  toPair,
} from './arguments.js';

export interface GaussianBlurOptions extends BorderOptions {
  /** How many standard deviations the filter reaches on either side. @default 4 */
  truncate?: number;
}

export interface FilterOptions<D extends DType = DType> extends BorderOptions {
  /** uint8 or a float. In uint8, negative results become 0. @default That of `x` */
  dtype?: D;
}

/** The kernel computes a weight for every pixel within the radius. */
const LARGEST_RADIUS = 2 ** 20;

/** The derivative down the rows, and that along them. */
const SOBEL_KERNELS = [
  [
    [-1, -2, -1],
    [0, 0, 0],
    [1, 2, 1],
  ],
  [
    [-1, 0, 1],
    [-2, 0, 2],
    [-1, 0, 1],
  ],
];

function toExtent(value: unknown, what: string): number {
  const extent = toNumber(value, what);
  if (extent >= 0 && Number.isFinite(extent)) return extent;
  return fail('ERR_ND_VALUE', `${what} must be finite and not negative, got ${show(extent)}`);
}

function radiusOf(sigma: number, truncate: number, images: Images): number {
  const radius = Math.floor(truncate * sigma + 0.5);
  if (radius <= LARGEST_RADIUS) return radius;
  const reach = `sigma ${sigma} times truncate ${truncate} reaches more than 2^20 pixels`;
  return fail('ERR_ND_TOO_LARGE', `${reach}, ${forImages(images)}`);
}

/**
 * Blurs each channel, as SciPy's `gaussian_filter` does. `sigma` is the standard deviation in pixels,
 * or a list of one for the height and one for the width.
 * @example const dot = nd.array([[0, 0, 250, 0, 0]], { dtype: 'uint8' });
 * nd.image.gaussianBlur(dot, 1) // => [[15, 61, 100, 61, 15]]
 * nd.image.gaussianBlur(dot, [0, 1], { truncate: 1, mode: 'constant' }) // => [[0, 69, 113, 69, 0]]
 */
export const gaussianBlur = op(
  'image.gaussianBlur',
  <X extends ArrayLike>(
    x: X,
    sigma: number | readonly number[],
    options?: GaussianBlurOptions,
  ): NDArray<DTypeOf<X>> => {
    const given = readOptions(options, ['mode', 'truncate', 'layout']);
    const [sigmaY, sigmaX] = toPair(sigma, 'sigma', toExtent);
    const truncate = given.truncate === undefined ? 4 : toExtent(given.truncate, 'truncate');
    const images = toImages(x, given.layout);
    requirePixels(images);
    const [radiusY, radiusX] = [sigmaY, sigmaX].map((each) => radiusOf(each, truncate, images));
    const bell = { sigmaY, sigmaX, radiusY, radiusX, mode: toMode(given.mode) };
    return wrap(GAUSSIAN_BLUR([images.view], { ...bell, layout: images.layout }));
  },
);

function correlate(images: Images, weights: View, { mode, dtype }: FilterOptions): View {
  const attributes = {
    mode: toMode(mode),
    layout: images.layout,
    dtype: toBlendDType(images, dtype),
  };
  return FILTER([images.view, weights], attributes);
}

/**
 * Slides a matrix of weights over each channel and sums, as SciPy's `correlate` does. The matrix is not
 * flipped, and its element at half its height and width, rounded down, lies on the result's pixel.
 * @example nd.image.filter([[1, 2, 4]], [[1, 1, 1]]) // => [[4, 7, 10]]
 * const row = nd.array([[5, 3, 8]], { dtype: 'uint8' });
 * nd.image.filter(row, [[-1, 1]], { mode: 'constant', dtype: 'float32' }) // => [[5, -2, 5]]
 */
export const filter = op(
  'image.filter',
  <X extends ArrayLike, D extends DType = DTypeOf<X>>(
    x: X,
    kernel: ArrayLike,
    options?: FilterOptions<D>,
  ): NDArray<NoInfer<D>> => {
    const given = readOptions(options, ['mode', 'dtype', 'layout']);
    const images = toImages(x, given.layout);
    const weights = toView(kernel);
    requireReal(weights.dtype, 'the kernel');
    if (weights.rank !== 2 || weights.size === 0) {
      const found = `got shape ${showShape(weights.shape)}, ${forImages(images)}`;
      fail('ERR_ND_SHAPE', `the kernel must be a matrix with at least one weight, ${found}`);
    }
    requireSmallWindow([weights.shape[0], weights.shape[1]], images);
    return wrap(correlate(images, weights, given));
  },
);

/**
 * The Sobel derivative of each channel along `axis`, which must be the array's axis of height or of
 * width. For a uint8 image, give a float `dtype` to keep the negative slopes.
 * @example nd.image.sobel([[0, 1, 3]], 1) // => [[4, 12, 8]]
 * const fading = nd.array([[9], [6], [0]], { dtype: 'uint8' });
 * nd.image.sobel(fading, 0, { dtype: 'float32', mode: 'nearest' }) // => [[-12], [-36], [-24]]
 */
export const sobel = op(
  'image.sobel',
  <X extends ArrayLike, D extends DType = DTypeOf<X>>(
    x: X,
    axis: number,
    options?: FilterOptions<D>,
  ): NDArray<NoInfer<D>> => {
    const given = readOptions(options, ['mode', 'dtype', 'layout']);
    const images = toImages(x, given.layout);
    const { rank } = images.view;
    const height = heightAxis(rank, images.layout);
    const weights = SOBEL_KERNELS[toAxis(axis, rank) - height];
    if (weights === undefined) {
      const expected = `axis must be ${height}, the height, or ${height + 1}, the width`;
      fail('ERR_ND_AXIS', `${expected}, got ${show(axis)}, ${forImages(images)}`);
    }
    return wrap(correlate(images, toView(weights, dtypes.float32), given));
  },
);
