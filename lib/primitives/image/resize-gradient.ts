import { workingFloat } from '../../core/promotion.js';
import { sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { allocate, emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { PACKED_OUT, primitive } from '../support/define.js';
import { heightAxis, withSize } from './batches.js';
import type { Resizing, Rule } from './resize.js';

const KERNEL = kernel<Rule & { isNearest: boolean }>('imageResizeGradient');

/** `size` is that of the images before they were resized. */
export type ResizeGradient = Resizing & Rule & { readonly isNearest: boolean };

/** The transpose of `RESIZE`, or of `RESIZE_NEAREST`, as float32 or float64. */
export const RESIZE_GRADIENT = primitive<ResizeGradient>({
  name: 'image.resizeGradient',
  writesTo: PACKED_OUT,
  result: ([{ shape, dtype }], { size, layout }) => ({
    shape: withSize(shape, layout, size),
    dtype: workingFloat(dtype),
  }),
  lower(target, [g], attributes) {
    const spread = (to: View, from: View, axis: number): void => {
      const [output, input] = [to, from].map((view) => {
        const { shape } = view;
        const around = [sizeOf(shape.slice(0, axis)), shape[axis], sizeOf(shape.slice(axis + 1))];
        return view.reshape(around) as View;
      });
      emit(KERNEL, [output], [input], attributes);
    };
    const axis = heightAxis(g.rank, attributes.layout);
    const rows = allocate(g.shape.with(axis, target.shape[axis]), target.dtype);
    spread(rows, densify(g, target.dtype), axis);
    spread(target, rows, axis + 1);
  },
});
