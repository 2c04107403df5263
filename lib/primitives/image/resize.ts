import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { primitive } from '../support/define.js';
import type { Layout } from '../support/layout.js';
import {
  heightAxis,
  mapBatch,
  type Size,
  sumDType,
  toBatch,
  withSize,
  writeBatch,
} from './batches.js';

export interface Resizing {
  /** Of the result. */
  readonly size: Size;
  readonly layout: Layout;
}

export interface Rule {
  readonly method: 'bilinear' | 'bicubic' | 'area';
  readonly antialias: boolean;
  readonly alignCorners: boolean;
}

const KERNEL = kernel<Rule & { sumsInDouble: boolean }>('imageResize');
const NEAREST_KERNEL = kernel('imageResizeNearest');

/** How many times the reduction the source pixels of one result span, along one axis. */
function spanOf({ method, antialias }: Rule): number {
  if (method === 'area') return 1;
  if (!antialias) return 0;
  return method === 'bicubic' ? 4 : 2;
}

export const RESIZE = primitive<Rule & Resizing & { dtype: DTypeInfo }>({
  name: 'image.resize',
  result: ([x], { size, layout, dtype }) => ({ shape: withSize(x.shape, layout, size), dtype }),
  lower(target, [x], { size, layout, method, antialias, alignCorners }) {
    const rule = { method, antialias, alignCorners };
    const axis = heightAxis(x.rank, layout);
    const reduction = Math.max(x.shape[axis] / size[0], x.shape[axis + 1] / size[1]);
    const sum = sumDType(spanOf(rule) * reduction, x.dtype, target.dtype);
    mapBatch(target, x, layout, sum, (to, from) =>
      emit(KERNEL, [to], [from], { ...rule, sumsInDouble: sum === dtypes.float64 }),
    );
  },
});

/** Copies pixels, of any dtype. */
export const RESIZE_NEAREST = primitive<Resizing>({
  name: 'image.resizeNearest',
  result: ([{ shape, dtype }], { size, layout }) => ({
    shape: withSize(shape, layout, size),
    dtype,
  }),
  lower: (target, [x], { layout }) =>
    writeBatch(target, layout, x.dtype, (to) => emit(NEAREST_KERNEL, [to], [toBatch(x, layout)])),
});
