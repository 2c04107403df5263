import { dtypes } from '../../core/dtype.js';
import { widenHalf } from '../../core/promotion.js';
import { sizeOf, withEntry } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { castTo } from '../support/copy.js';
import { PACKED_OUT, primitive } from '../support/define.js';
import type { Layout } from '../support/layout.js';
import { flat, writePacked } from '../support/rows.js';
import { reshaped } from '../support/views.js';

export const COLORMAP_NAMES = [
  'viridis',
  'magma',
  'inferno',
  'plasma',
  'coolwarm',
  'gray',
] as const;

/** An end that is NaN stands for the least or the greatest finite value. */
interface Scale {
  readonly name: (typeof COLORMAP_NAMES)[number];
  readonly min: number;
  readonly max: number;
}

const GRAY_KERNEL = kernel('imageRgbToGray');
const COLORMAP_KERNEL = kernel<Scale>('imageColormap');

/** As `[images, channels, pixels]`. */
function toPlanes(x: View, layout: Layout): View {
  const [a, b, c] = x.shape.slice(-3);
  const count = sizeOf(x.shape.slice(0, -3));
  if (layout === 'NCHW') return reshaped(x, [count, a, b * c]);
  return reshaped(x, [count, a * b, c]).permute([0, 2, 1]);
}

/** Takes 3 or 4 channels to 1. */
export const RGB_TO_GRAY = primitive<{ layout: Layout }>({
  name: 'image.rgbToGray',
  result: ([{ shape, rank, dtype }], { layout }) => ({
    shape: withEntry(shape, layout === 'NCHW' ? rank - 3 : rank - 1, 1),
    dtype,
  }),
  lower(target, [x], { layout }) {
    const planes = toPlanes(castTo(x, widenHalf(x.dtype)), layout);
    const [count, , pixels] = planes.shape;
    const write = (packed: View): void =>
      emit(GRAY_KERNEL, [packed.reshape([count, pixels]) as View], [planes]);
    writePacked(target, write, planes.dtype);
  },
});

export const COLORMAP = primitive<Scale>({
  name: 'image.colormap',
  writesTo: PACKED_OUT,
  result: ([{ shape }]) => ({ shape: [...shape, 3], dtype: dtypes.uint8 }),
  lower: (target, [values], scale) =>
    emit(COLORMAP_KERNEL, [target.reshape([values.size, 3]) as View], [flat(values)], scale),
});
