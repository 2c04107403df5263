import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitive } from '../support/define.js';
import type { Layout } from '../support/layout.js';
import { type BorderMode, toBatch, writeBatch } from './batches.js';

export interface RankAttributes {
  /** The size of the window. */
  readonly height: number;
  readonly width: number;
  readonly mode: BorderMode;
  readonly layout: Layout;
}

type Rectangle = Omit<RankAttributes, 'layout'>;

const MORPHOLOGY_KERNEL = kernel<Rectangle & { isDilation: boolean }>('imageMorphology');
const MEDIAN_KERNEL = kernel<Rectangle>('imageMedian');

/** The median's kernel counts a window's pixels in integers of their own size. */
const LARGEST_BYTE_WINDOW = 255;

/** A dtype that holds every value of this one, and that the kernels compare. */
function comparable(dtype: DTypeInfo, mayBeByte: boolean): DTypeInfo {
  if (dtype.itemSize >= 4) return dtype;
  if (dtype.kind === 'float') return dtypes.float32;
  return mayBeByte && (dtype === dtypes.uint8 || dtype === dtypes.bool)
    ? dtypes.uint8
    : dtypes.int32;
}

/** The least pixel of each window, or for a dilation the greatest. */
export const MORPHOLOGY = primitive<RankAttributes & { isDilation: boolean }>({
  name: 'image.morphology',
  result: ([{ shape, dtype }]) => ({ shape, dtype }),
  lower(target, [x], attributes) {
    const { layout } = attributes;
    const dtype = comparable(x.dtype, true);
    writeBatch(target, layout, dtype, (to) =>
      emit(MORPHOLOGY_KERNEL, [to], [toBatch(x, layout, dtype)], attributes),
    );
  },
});

export const MEDIAN_FILTER = primitive<RankAttributes>({
  name: 'image.median',
  result: ([{ shape, dtype }]) => ({ shape, dtype }),
  lower(target, [x], attributes) {
    const { height, width, layout } = attributes;
    const dtype = comparable(x.dtype, height * width <= LARGEST_BYTE_WINDOW);
    writeBatch(target, layout, dtype, (to) =>
      emit(MEDIAN_KERNEL, [to], [toBatch(x, layout, dtype)], attributes),
    );
  },
});
