import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { primitive } from '../support/define.js';
import type { Layout } from '../support/layout.js';
import { type BorderMode, mapBatch, sumDType } from './batches.js';

/** The bell's standard deviations, and how many pixels it reaches on either side. */
export interface Bell {
  readonly sigmaY: number;
  readonly sigmaX: number;
  readonly radiusY: number;
  readonly radiusX: number;
  readonly mode: BorderMode;
}

const BLUR_KERNEL = kernel<Bell & { sumsInDouble: boolean }>('imageGaussianBlur');
const FILTER_KERNEL = kernel<{ mode: BorderMode }>('imageFilter');

export const GAUSSIAN_BLUR = primitive<Bell & { layout: Layout }>({
  name: 'image.gaussianBlur',
  result: ([{ shape, dtype }]) => ({ shape, dtype }),
  lower(target, [x], { layout, ...bell }) {
    const sum = sumDType(2 * Math.max(bell.radiusY, bell.radiusX) + 1, x.dtype);
    mapBatch(target, x, layout, sum, (to, from) =>
      emit(BLUR_KERNEL, [to], [from], { ...bell, sumsInDouble: sum === dtypes.float64 }),
    );
  },
});

/** Correlates each channel of the first input with the second, a matrix. */
export const FILTER = primitive<{ mode: BorderMode; layout: Layout; dtype: DTypeInfo }>({
  name: 'image.filter',
  result: ([{ shape }], { dtype }) => ({ shape, dtype }),
  lower(target, [x, weights], { mode, layout }) {
    const sum = sumDType(weights.size, x.dtype, target.dtype);
    mapBatch(target, x, layout, sum, (to, from) =>
      emit(FILTER_KERNEL, [to], [from, densify(weights, sum)], { mode }),
    );
  },
});
