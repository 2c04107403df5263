import { fail, showShape } from '../core/errors.js';
import type { ArrayLike, Integers, NDArray } from '../core/ndarray.js';
import { quotientOf, workingFloat } from '../core/promotion.js';
import type { View } from '../core/view.js';
import { wrap } from '../memory/scope.js';
import type { FloatResult } from '../ops/models/lanes.js';
import { readOptions, toBoolean } from '../ops/support/arguments.js';
import { DIVIDE } from '../primitives/elementwise/common.js';
import {
  ADAPTIVE_AVERAGE_POOL,
  AVERAGE_POOL,
  countWindows,
  heightAxis,
  MAX_POOL,
  type Windows,
} from '../primitives/nn/pooling.js';
import { SUM } from '../primitives/reductions/sum.js';
import { scalarView } from '../primitives/support/constants.js';
import type { Layout } from '../primitives/support/layout.js';
import { op } from '../runtime/op.js';
import { toLayout, toSizes } from './geometry.js';
import { type LayoutOptions, toRealView } from './layer-arguments.js';

export interface PoolOptions extends LayoutOptions {
  /** The step between windows: one for both axes, or `[height, width]`. @default That of `kernelSize` */
  stride?: Integers;
  /** What is added on each side, which is at most half of `kernelSize`. @default 0 */
  padding?: Integers;
  /** Whether a last window that hangs over the padded edge is kept. @default false */
  ceilMode?: boolean;
}

export interface AvgPoolOptions extends PoolOptions {
  /** Whether the padding counts as zeros in the mean, or is left out. @default true */
  countIncludePad?: boolean;
}

const POOL_OPTIONS = ['stride', 'padding', 'ceilMode', 'layout'] as const;

const describe = ({ shape }: View): string => `an input of shape ${showShape(shape)}`;

function toImages(x: unknown, layout: Layout): View {
  const images = toRealView(x, 'the input');
  const { shape, rank } = images;
  if (rank !== 3 && rank !== 4) {
    const axes = [...layout.slice(1)].join(', ');
    fail('ERR_ND_SHAPE', `needs [N, ${axes}] or [${axes}], got ${describe(images)}`);
  }
  const axis = heightAxis(shape, layout);
  if (shape[axis] === 0 || shape[axis + 1] === 0) {
    fail('ERR_ND_SHAPE', `${describe(images)} has no pixels to pool`);
  }
  return images;
}

function toWindows(x: View, size: unknown, layout: Layout, options: PoolOptions): Windows {
  const operands = (): string => describe(x);
  const kernelSize = toSizes(size, 'kernelSize', 2, 1, operands);
  const { stride = kernelSize, padding = 0 } = options;
  const windows = {
    layout,
    kernelSize,
    stride: toSizes(stride, 'stride', 2, 1, operands),
    padding: toSizes(padding, 'padding', 2, 0, operands),
    ceilMode: toBoolean(options.ceilMode, 'ceilMode', false),
  };
  const window = (): string => `a window of ${showShape(kernelSize)}`;
  const margin = (): string => `a padding of ${showShape(windows.padding)}`;
  if (windows.padding.some((each, axis) => 2 * each > kernelSize[axis])) {
    fail('ERR_ND_VALUE', `${margin()} is more than half of ${window()}, for ${operands()}`);
  }
  if (countWindows(x.shape, windows).some((count) => count < 1)) {
    fail('ERR_ND_SHAPE', `${window()} is larger than ${operands()} with ${margin()}`);
  }
  return windows;
}

/**
 * The largest element of each window of `[N, C, H, W]` or `[C, H, W]`. `kernelSize` is one integer
 * or `[height, width]`. A window that holds NaN gives NaN, and the padding is never chosen.
 * @example nd.nn.maxPool2d([[[1, 2, 3, 4], [8, 7, 6, 5]]], 2) // => [[[8, 6]]]
 * nd.nn.maxPool2d([[[1, 5, 3]]], [1, 2], { ceilMode: true }) // => [[[5, 3]]]
 */
export const maxPool2d = op(
  'nn.maxPool2d',
  <X extends ArrayLike>(
    x: X,
    kernelSize: Integers,
    options?: PoolOptions,
  ): NDArray<FloatResult<X>> => {
    const given = readOptions(options, POOL_OPTIONS);
    const layout = toLayout(given.layout);
    const images = toImages(x, layout);
    return wrap(MAX_POOL([images], toWindows(images, kernelSize, layout, given)));
  },
);

/**
 * The mean of each window of `[N, C, H, W]` or `[C, H, W]`. `kernelSize` is one integer or
 * `[height, width]`.
 * @example nd.nn.avgPool2d([[[1, 2, 3, 4], [9, 8, 7, 2]]], 2) // => [[[5, 4]]]
 * nd.nn.avgPool2d([[[8]]], 2, { stride: 2, padding: 1 }) // => [[[2]]]
 */
export const avgPool2d = op(
  'nn.avgPool2d',
  <X extends ArrayLike>(
    x: X,
    kernelSize: Integers,
    options?: AvgPoolOptions,
  ): NDArray<FloatResult<X>> => {
    const given = readOptions(options, [...POOL_OPTIONS, 'countIncludePad']);
    const layout = toLayout(given.layout);
    const countIncludePad = toBoolean(given.countIncludePad, 'countIncludePad', true);
    const images = toImages(x, layout);
    const windows = toWindows(images, kernelSize, layout, given);
    return wrap(AVERAGE_POOL([images], { ...windows, countIncludePad }));
  },
);

/** As a sum, it can take in the elementwise ops before it. */
function meanOfPixels(images: View, layout: Layout): View {
  const axis = heightAxis(images.shape, layout);
  const dtype = workingFloat(images.dtype);
  const total = SUM([images], { axes: [axis, axis + 1], keepdims: true, dtype });
  const count = scalarView(images.shape[axis] * images.shape[axis + 1], dtype);
  return DIVIDE([total, count], { dtype, as: quotientOf(images.dtype) });
}

/**
 * Means of `[N, C, H, W]` or `[C, H, W]` over windows that are chosen to give the result a height
 * and width of `size`, which is one integer or two. A `size` of 1 is global average pooling.
 * @example nd.nn.adaptiveAvgPool2d([[[1, 2], [3, 6]]], 1) // => [[[3]]]
 * nd.nn.adaptiveAvgPool2d([[[1, 3, 7]]], [1, 2]) // => [[[2, 5]]]
 */
export const adaptiveAvgPool2d = op(
  'nn.adaptiveAvgPool2d',
  <X extends ArrayLike>(x: X, size: Integers, options?: LayoutOptions): NDArray<FloatResult<X>> => {
    const layout = toLayout(readOptions(options, ['layout']).layout);
    const images = toImages(x, layout);
    const sizes = toSizes(size, 'size', 2, 0, () => describe(images));
    if (sizes[0] === 1 && sizes[1] === 1) return wrap(meanOfPixels(images, layout));
    return wrap(ADAPTIVE_AVERAGE_POOL([images], { layout, size: sizes }));
  },
);
