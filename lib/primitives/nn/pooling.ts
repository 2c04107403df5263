// Pooling over the height and width of an array, which may have any number of leading axes.

import { quotientOf, workingFloat } from '../../core/promotion.js';
import { asPlainInteger, type Shape, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { primitive } from '../support/define.js';
import type { Layout } from '../support/layout.js';
import type { Apply } from '../support/primitive.js';
import { writePacked } from '../support/rows.js';

/** Each list has an entry for the height and one for the width. */
export interface Windows {
  readonly layout: Layout;
  readonly kernelSize: Shape;
  readonly stride: Shape;
  readonly padding: Shape;
  readonly ceilMode: boolean;
}

export interface AverageWindows extends Windows {
  readonly countIncludePad: boolean;
}

const MAX_KERNEL = kernel<{ windows: Shape }>('maxPool');
const AVERAGE_KERNEL = kernel<{ countIncludePad: boolean; windows: Shape }>('avgPool');
const ADAPTIVE_KERNEL = kernel('adaptiveAvgPool');

/** The width is the axis after it. */
export function heightAxis(shape: Shape, layout: Layout): number {
  return shape.length - (layout === 'NCHW' ? 2 : 3);
}

export function planeSizeOf(shape: Shape, layout: Layout): Shape {
  return shape.slice(heightAxis(shape, layout)).slice(0, 2);
}

export function withPlaneSize(shape: Shape, layout: Layout, size: Shape): Shape {
  return shape.toSpliced(heightAxis(shape, layout), 2, ...size);
}

/** The height and width of the result. They are below 1 where no window fits. */
export function countWindows(shape: Shape, windows: Windows): Shape {
  const { layout, kernelSize, stride, padding, ceilMode } = windows;
  return kernelSize.map((size, axis) => {
    const length = shape[heightAxis(shape, layout) + axis];
    const steps = (length + 2 * padding[axis] - size) / stride[axis];
    const last = ceilMode ? Math.ceil(steps) : Math.floor(steps);
    // Rounding up must not add a window that starts beyond the input.
    return asPlainInteger(last * stride[axis] < length + padding[axis] ? last + 1 : last);
  });
}

export function listOf({ kernelSize, stride, padding }: Windows): Shape {
  return [kernelSize[0], stride[0], padding[0], kernelSize[1], stride[1], padding[1]];
}

/** A packed array as the kernels' `[images, height, width, depth]`. */
export function asImages(packed: View, layout: Layout): View {
  const { shape } = packed;
  const axis = heightAxis(shape, layout);
  const depth = layout === 'NCHW' ? 1 : shape[axis + 2];
  const images = asPlainInteger(sizeOf(shape.slice(0, axis)));
  return packed.reshape([images, shape[axis], shape[axis + 1], depth]) as View;
}

function pooling<A extends { readonly layout: Layout }>(
  name: string,
  sizeOfResult: (shape: Shape, attributes: A) => Shape,
  write: (output: View, input: View, attributes: A) => void,
): Apply<A> {
  return primitive<A>({
    name,
    result: ([{ shape, dtype }], attributes) => ({
      shape: withPlaneSize(shape, attributes.layout, sizeOfResult(shape, attributes)),
      dtype: quotientOf(dtype),
    }),
    lower(target, [x], attributes) {
      const working = workingFloat(x.dtype);
      const input = asImages(densify(x, working), attributes.layout);
      const fill = (packed: View): void =>
        write(asImages(packed, attributes.layout), input, attributes);
      writePacked(target, fill, working);
    },
  });
}

/** The largest element of each window, or NaN if it has one. The padding is never chosen. */
export const MAX_POOL = pooling<Windows>('maxPool', countWindows, (output, input, windows) =>
  emit(MAX_KERNEL, [output], [input], { windows: listOf(windows) }),
);

/** The mean of each window. With `countIncludePad`, the padding counts as zeros. */
export const AVERAGE_POOL = pooling<AverageWindows>(
  'avgPool',
  countWindows,
  (output, input, attributes) => {
    const { countIncludePad } = attributes;
    emit(AVERAGE_KERNEL, [output], [input], { countIncludePad, windows: listOf(attributes) });
  },
);

/** Along an axis of `n` pooled to `m`, mean `i` is from `floor(i n / m)` to `ceil((i + 1) n / m)`. */
export const ADAPTIVE_AVERAGE_POOL = pooling<{ readonly layout: Layout; readonly size: Shape }>(
  'adaptiveAvgPool',
  (_, { size }) => size,
  (output, input) => emit(ADAPTIVE_KERNEL, [output], [input]),
);
