// Chooses a convolution's kernel, and lays its operands out for it. The order of the sums depends only
// on shapes and on the layout, so eager and compiled code give the same bits.

import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { PreparingKernel, ProductKernel } from '../../runtime/kernel-kinds.js';
import { copyOf } from '../support/copy.js';
import type { Layout } from '../support/layout.js';
import { reshaped } from '../support/views.js';
import type { Epilogue } from './epilogue.js';
import { panelsOf } from './panels.js';

/** How a window moves down or across. */
export interface Slide {
  readonly outputs: number;
  readonly stride: number;
  /** Before the image. It may be negative. The rest of what a window covers is zeros too. */
  readonly padding: number;
  readonly dilation: number;
}

export interface Geometry {
  readonly down: Slide;
  readonly across: Slide;
  readonly groups: number;
  readonly layout: Layout;
}

/** A geometry as the kernels take it, less the size of the result. */
export type Steps = Record<
  'groups' | `${'stride' | 'dilation'}${'Down' | 'Across'}` | `padding${'Top' | 'Left'}`,
  number
>;

type Parameters = Steps & { height: number; width: number; isDouble: boolean; chain: number[] };

const POINTWISE = new ProductKernel<Parameters>('conv2d.pointwise', 2);
const DEPTHWISE = new ProductKernel<Parameters>('conv2d.depthwise', 2);
const PLANES = new ProductKernel<Parameters>('conv2d.planes', 2);
const WINDOWS = new ProductKernel<Parameters>('conv2d.windows', 2);
const POINTWISE_PANELS = new ProductKernel<Parameters>('conv2d.pointwisePanels', 3);
const WINDOWS_PANELS = new ProductKernel<Parameters>('conv2d.windowsPanels', 3);
const WINOGRAD = new ProductKernel<Parameters>('conv2d.winograd', 3);
const WINOGRAD_FILTERS = new PreparingKernel('conv2d.winogradFilters');
const REARRANGE = new PreparingKernel('copy');

/** With no more inputs or outputs in a group than this, a product would be mostly padding. */
export const FEW_CHANNELS = 4;
/** Below these, Winograd's transforms cost more than they save. */
const MIN_WINOGRAD_CHANNELS = 16;
const MIN_WINOGRAD_TILES = 32;
/** The depthwise kernel adds its taps in one running sum, which loses digits as it grows. */
const MAX_DEPTHWISE_TAPS = 1024;
/** The kernel for planes stages all that lies between a window's taps. */
const MAX_STAGED_REACH = 2 ** 20;

const CHANNELS_LAST = [0, 2, 3, 1];
const CHANNELS_FIRST = [0, 3, 1, 2];

/** The same elements as a `dtype`, packed with their axes in that order. */
function arranged(weight: View, order: readonly number[], dtype: DTypeInfo): View {
  const source = weight.permute(order);
  if (source.dtype === dtype && source.isDense()) return weight;
  const copy = allocate(source.shape, dtype);
  emit(REARRANGE, [copy], [source]);
  return copy.permute(order.map((_, axis) => order.indexOf(axis)));
}

export function withPackedChannels(x: View, dtype: DTypeInfo): View {
  if (x.dtype === dtype && (x.strides[1] === 1 || x.shape[1] <= 1)) return x;
  return copyOf(x.permute(CHANNELS_LAST), dtype).permute(CHANNELS_FIRST);
}

/** The pixels that a 1×1 kernel reads, in one row for each image. Nothing if it reads padding. */
function pickedPixels(x: View, { down, across }: Geometry): View | undefined {
  const isInside = ({ outputs, stride, padding }: Slide, size: number): boolean =>
    padding <= 0 && (outputs - 1) * stride - padding < size;
  if (!isInside(down, x.shape[2]) || !isInside(across, x.shape[3])) return undefined;
  const picked = x
    .slice(2, -down.padding, down.outputs, down.stride)
    .slice(3, -across.padding, across.outputs, across.stride);
  const [count, channels] = x.shape;
  const pixels = down.outputs * across.outputs;
  if (x.strides[1] !== 1) return reshaped(picked, [count, channels, 1, pixels]);
  const rows = reshaped(picked.permute(CHANNELS_LAST), [count, 1, pixels, channels]);
  return rows.permute(CHANNELS_FIRST);
}

function suitsPlanes(weight: View, { down, across, groups }: Geometry): boolean {
  const [outputs, inputs, height, width] = weight.shape;
  const isCompact = ({ outputs: count, stride, dilation }: Slide, taps: number): boolean =>
    (taps - 1) * dilation < Math.min(4 * stride * count + 64 * taps, MAX_STAGED_REACH);
  const hasFewChannels = Math.min(inputs, outputs / groups) <= FEW_CHANNELS && inputs > 0;
  return hasFewChannels && isCompact(down, height) && isCompact(across, width);
}

function suitsWinograd(count: number, weight: View, { down, across, groups }: Geometry): boolean {
  const [outputs, inputs, height, width] = weight.shape;
  const tiles = count * Math.floor(down.outputs / 2) * Math.floor(across.outputs / 2);
  return (
    height === 3 &&
    width === 3 &&
    groups === 1 &&
    [down, across].every(({ stride, dilation }) => stride === 1 && dilation === 1) &&
    Math.min(inputs, outputs) >= MIN_WINOGRAD_CHANNELS &&
    tiles >= MIN_WINOGRAD_TILES
  );
}

function choose(
  x: View,
  weight: View,
  geometry: Geometry,
  working: DTypeInfo,
): [ProductKernel<Parameters>, View[]] {
  const { groups, layout } = geometry;
  const [outputs, inputs, height, width] = weight.shape;
  const isDepthwise = inputs === 1 && outputs === groups && groups > FEW_CHANNELS;
  if (layout === 'NHWC' && isDepthwise && height * width <= MAX_DEPTHWISE_TAPS) {
    return [DEPTHWISE, [withPackedChannels(x, working), arranged(weight, [1, 2, 3, 0], working)]];
  }
  const isPointwise = height * width === 1 && (groups === 1 || inputs > FEW_CHANNELS);
  const pixels = isPointwise ? pickedPixels(x, geometry) : undefined;
  // Where the channels come first, the weight is the left operand, which is read where it lies.
  const packAhead = (): View | undefined =>
    layout === 'NHWC' && groups === 1
      ? panelsOf(weight.permute(CHANNELS_LAST), working)
      : undefined;
  if (pixels !== undefined) {
    const panels = packAhead();
    return panels ? [POINTWISE_PANELS, [pixels, weight, panels]] : [POINTWISE, [pixels, weight]];
  }
  if (suitsPlanes(weight, geometry)) return [PLANES, [x, arranged(weight, [0, 1, 2, 3], working)]];
  const packed = withPackedChannels(x, working);
  if (working === dtypes.float32 && suitsWinograd(x.shape[0], weight, geometry)) {
    const filters = allocate([16, inputs, 16 * Math.ceil(outputs / 16)], working);
    emit(WINOGRAD_FILTERS, [filters], [weight]);
    return [WINOGRAD, [packed, weight, filters]];
  }
  const panels = packAhead();
  if (panels !== undefined) return [WINDOWS_PANELS, [packed, weight, panels]];
  return [WINDOWS, [packed, arranged(weight, CHANNELS_LAST, weight.dtype)]];
}

export function stepsOf({ down, across, groups }: Geometry): Steps {
  return {
    groups,
    strideDown: down.stride,
    paddingTop: down.padding,
    dilationDown: down.dilation,
    strideAcross: across.stride,
    paddingLeft: across.padding,
    dilationAcross: across.dilation,
  };
}

/**
 * Writes `result`, of `[N, O, pixels]`, from images of `[N, C, H, W]` and a weight of
 * `[O, C / groups, KH, KW]`, in any strides. The sums have the dtype `working`.
 */
export function convolveInto(
  result: View,
  [x, weight]: readonly View[],
  geometry: Geometry,
  { chain, operands }: Epilogue,
  working: DTypeInfo,
): void {
  if (result.size === 0) return;
  const { down, across } = geometry;
  const [kernel, factors] = choose(x, weight, geometry, working);
  emit(kernel, [result], [...factors, ...operands], {
    ...stepsOf(geometry),
    isDouble: working === dtypes.float64,
    height: down.outputs,
    width: across.outputs,
    chain,
  });
}
