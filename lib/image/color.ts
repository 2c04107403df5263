import type { DTypeOf } from '../../types/promotion.js';
import { requireReal } from '../core/dtype.js';
import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, NDArray } from '../core/ndarray.js';
import { checkRank } from '../core/shape.js';
import { wrap } from '../memory/scope.js';
import { readOptions, toChoice, toNumber } from '../ops/support/arguments.js';
import { toView } from '../ops/support/convert.js';
import { COLORMAP, COLORMAP_NAMES, RGB_TO_GRAY } from '../primitives/image/color.js';
import { op } from '../runtime/op.js';
import { type ImageOptions, requirePixels, toImages } from './arguments.js';

export interface ColormapOptions {
  /** As in Matplotlib. `'coolwarm'` diverges from a grey middle. @default 'viridis' */
  name?: (typeof COLORMAP_NAMES)[number];
  /** The value that has the first colour, as do all below it. @default The least finite value */
  min?: number;
  /** The value that has the last colour, as do all above it. @default The greatest finite value */
  max?: number;
}

/**
 * The brightness of RGB or RGBA images, `0.299 R + 0.587 G + 0.114 B`, as one channel. Alpha is ignored.
 * @example const pixels = nd.array([[[255, 0, 0], [255, 255, 255]]], { dtype: 'uint8' });
 * nd.image.rgbToGray(pixels) // => [[[76], [255]]]
 * nd.image.rgbToGray(nd.zeros([8, 3, 4, 5]), { layout: 'NCHW' }).shape // => [8, 1, 4, 5]
 */
export const rgbToGray = op(
  'image.rgbToGray',
  <X extends ArrayLike>(x: X, options?: ImageOptions): NDArray<DTypeOf<X>> => {
    const images = toImages(x, readOptions(options, ['layout']).layout);
    const { view, layout, channels } = images;
    requirePixels(images);
    if (channels !== 3 && channels !== 4) {
      const found = `got shape ${showShape(view.shape)} in layout '${layout}'`;
      fail('ERR_ND_SHAPE', `needs 3 or 4 channels, ${found}`);
    }
    return wrap(RGB_TO_GRAY([view], { layout }));
  },
);

/** NaN has the kernel find that end itself. */
function toEnd(value: unknown, what: string): number {
  if (value === undefined) return NaN;
  const end = toNumber(value, what);
  return Number.isFinite(end) ? end : fail('ERR_ND_VALUE', `${what} must be finite, got ${end}`);
}

/**
 * A colour for each value, as uint8 red, green and blue along a new last axis. NaN is black.
 * @example nd.image.colormap([0, 1]) // => [[68, 1, 84], [253, 231, 37]]
 * nd.image.colormap([5, NaN], { name: 'gray', min: 0, max: 10 }) // => [[128, 128, 128], [0, 0, 0]]
 */
export const colormap = op(
  'image.colormap',
  (values: ArrayLike, options?: ColormapOptions): NDArray<'uint8'> => {
    const given = readOptions(options, ['name', 'min', 'max']);
    const name = toChoice(given.name, 'name', COLORMAP_NAMES, 'viridis');
    const [min, max] = [toEnd(given.min, 'min'), toEnd(given.max, 'max')];
    if (min > max) fail('ERR_ND_VALUE', `min ${min} is above max ${max}`);
    const view = toView(values);
    requireReal(view.dtype);
    checkRank(view.rank + 1);
    return wrap(COLORMAP([view], { name, min, max }));
  },
);
