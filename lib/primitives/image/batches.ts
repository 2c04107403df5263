// An image is `[..., H, W, C]`, `[..., C, H, W]` or `[H, W]`. The kernels take a batch of
// `[count, H, W, C]` with packed rows, in which each plane of the second form is an image of its own.

import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { type Shape, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyOf } from '../support/copy.js';
import type { Layout } from '../support/layout.js';
import { writePacked } from '../support/rows.js';

export const BORDER_MODES = ['reflect', 'constant', 'nearest', 'mirror', 'wrap'] as const;

/** What a filter takes to lie beyond the edge of an image, as in scipy.ndimage. */
export type BorderMode = (typeof BORDER_MODES)[number];

/** A height and a width. */
export type Size = readonly [number, number];

/** The rounding errors of a longer float32 sum could show in a uint8 result. */
const MOST_FLOAT32_TERMS = 2048;

/** The width is the axis after it. */
export function heightAxis(rank: number, layout: Layout): number {
  return rank === 2 || layout === 'NCHW' ? rank - 2 : rank - 3;
}

/** The shape of these images at another height and width. */
export function withSize(shape: Shape, layout: Layout, size: Size): Shape {
  return shape.toSpliced(heightAxis(shape.length, layout), 2, ...size);
}

function batchShape(shape: Shape, layout: Layout): Shape {
  const axis = heightAxis(shape.length, layout);
  return [sizeOf(shape.slice(0, axis)), shape[axis], shape[axis + 1], shape[axis + 2] ?? 1];
}

function hasPackedRows({ shape: [, height, width, channels], strides }: View): boolean {
  return (
    (channels === 1 || strides[3] === 1) &&
    (width === 1 || strides[2] === channels) &&
    (height === 1 || Math.abs(strides[1]) >= width * channels)
  );
}

/** Copies only if it must, so a crop or a vertical flip is read where it lies. */
export function toBatch(images: View, layout: Layout, dtype: DTypeInfo = images.dtype): View {
  const shape = batchShape(images.shape, layout);
  const batch = images.dtype === dtype ? images.reshape(shape) : undefined;
  return batch && hasPackedRows(batch) ? batch : (copyOf(images, dtype).reshape(shape) as View);
}

/** Fills `target` from the packed batch of `dtype` that `write` fills. */
export function writeBatch(
  target: View,
  layout: Layout,
  dtype: DTypeInfo,
  write: (batch: View) => void,
): void {
  if (target.size === 0) return;
  const shape = batchShape(target.shape, layout);
  writePacked(target, (packed) => write(packed.reshape(shape) as View), dtype);
}

/** The float that a weighted sum of so many terms is kept in, between these dtypes. */
export function sumDType(terms: number, ...ends: DTypeInfo[]): DTypeInfo {
  const needsDouble = terms > MOST_FLOAT32_TERMS || ends.includes(dtypes.float64);
  return needsDouble ? dtypes.float64 : dtypes.float32;
}

/** A kernel that sums as `sum` reads and writes only that dtype and uint8. */
function summable(dtype: DTypeInfo, sum: DTypeInfo): DTypeInfo {
  return dtype === dtypes.uint8 ? dtype : sum;
}

/** Fills `target` through a kernel that sums pixels of `source` as `sum`. */
export function mapBatch(
  target: View,
  source: View,
  layout: Layout,
  sum: DTypeInfo,
  write: (to: View, from: View) => void,
): void {
  writeBatch(target, layout, summable(target.dtype, sum), (to) =>
    write(to, toBatch(source, layout, summable(source.dtype, sum))),
  );
}
