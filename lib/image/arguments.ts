// The arguments that the image ops share.

import { type DTypeInfo, dtypes, toOptionalDType } from '../core/dtype.js';
import { fail, show, showShape } from '../core/errors.js';
import type { View } from '../core/view.js';
import { toChoice, toIntegers, toList } from '../ops/support/arguments.js';
import { toViewOfRank } from '../ops/support/convert.js';
import {
  BORDER_MODES,
  type BorderMode,
  heightAxis,
  type Size,
} from '../primitives/image/batches.js';
import { LAYOUTS, type Layout } from '../primitives/support/layout.js';

export interface ImageOptions {
  /** Whether an image is `[..., H, W, C]` or `[..., C, H, W]`. A matrix is `[H, W]` in both. @default 'NHWC' */
  layout?: Layout;
}

export interface BorderOptions extends ImageOptions {
  /**
   * What lies beyond an edge. After `a b c d` comes `d c b` for `'reflect'`, `c b a` for `'mirror'`,
   * `d d d` for `'nearest'`, `a b c` for `'wrap'`, and zeros for `'constant'`.
   * @default 'reflect'
   */
  mode?: BorderMode;
}

export interface Images {
  readonly view: View;
  readonly layout: Layout;
  readonly size: Size;
  readonly channels: number;
}

/** So that the kernels' coordinates fit int32. */
const LONGEST_SIDE = 2 ** 30;
/** For a filter that visits every pixel of its window for each result. */
const LARGEST_WINDOW = 2 ** 20;

/** For the end of a message. */
export const forImages = ({ view }: Images): string =>
  `for images of shape ${showShape(view.shape)}`;

export function toImages(x: unknown, givenLayout: unknown): Images {
  const layout = toChoice(givenLayout, 'layout', LAYOUTS, 'NHWC');
  const view = toViewOfRank(x, 2);
  const { shape, rank } = view;
  const axis = heightAxis(rank, layout);
  const size: Size = [shape[axis], shape[axis + 1]];
  if (Math.max(...size) > LONGEST_SIDE) {
    fail('ERR_ND_TOO_LARGE', `images of shape ${showShape(shape)} have a side above 2^30`);
  }
  const channels = rank === 2 ? 1 : shape[layout === 'NCHW' ? rank - 3 : rank - 1];
  return { view, layout, size, channels };
}

export function toMode(value: unknown): BorderMode {
  return toChoice(value, 'mode', BORDER_MODES, 'reflect');
}

const isPixelDType = (dtype: DTypeInfo): boolean =>
  dtype === dtypes.uint8 || dtype.kind === 'float';

export function requirePixels({ view: { dtype } }: Images): void {
  if (isPixelDType(dtype)) return;
  fail(
    'ERR_ND_DTYPE',
    `needs uint8 or floats, got ${dtype.name}; convert it with astype('float32')`,
  );
}

/** The dtype of a result whose pixels are blends of the images' own. */
export function toBlendDType(images: Images, given: unknown): DTypeInfo {
  requirePixels(images);
  const dtype = toOptionalDType(given) ?? images.view.dtype;
  if (isPixelDType(dtype)) return dtype;
  return fail('ERR_ND_DTYPE', `dtype must be uint8 or a float, got ${dtype.name}`);
}

/** The height and width of a result that is sampled from the images. */
export function toResultSize(value: unknown, images: Images): Size {
  const size = toIntegers(value, 'size');
  const found = (): string => `got ${showShape(size)}, ${forImages(images)}`;
  if (size.length !== 2) fail('ERR_ND_SHAPE', `size must be [height, width], ${found()}`);
  if (Math.min(...size) < 1) fail('ERR_ND_SHAPE', `size must be at least [1, 1], ${found()}`);
  if (Math.max(...size) > LONGEST_SIDE) {
    fail('ERR_ND_TOO_LARGE', `size must have no side above 2^30, ${found()}`);
  }
  if (images.size.includes(0)) {
    fail(
      'ERR_ND_SHAPE',
      `there are no pixels to make size ${showShape(size)} from, ${forImages(images)}`,
    );
  }
  return [size[0], size[1]];
}

/** A value for the height and one for the width, from one for both or a list. */
export function toPair(
  value: unknown,
  what: string,
  convert: (element: unknown, what: string) => number,
): Size {
  const list = toList(value, what, convert);
  if (list.length === 1 || list.length === 2) return [list[0], list[list.length - 1]];
  return fail(
    'ERR_ND_ARGUMENT',
    `${what} must be one number, or one for the height and one for the width, got ${show(list)}`,
  );
}

export function requireSmallWindow(window: Size, images: Images): void {
  if (window[0] * window[1] <= LARGEST_WINDOW) return;
  fail(
    'ERR_ND_TOO_LARGE',
    `a window of ${showShape(window)} has more than 2^20 pixels, ${forImages(images)}`,
  );
}
