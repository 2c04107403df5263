// The derivatives of pooling. Their results are float32 or float64.

import { workingFloat } from '../../core/promotion.js';
import type { Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { scalarView } from '../support/constants.js';
import { densify } from '../support/copy.js';
import { PACKED_OUT, primitive } from '../support/define.js';
import type { Layout } from '../support/layout.js';
import type { Apply } from '../support/primitive.js';
import {
  type AverageWindows,
  asImages,
  countWindows,
  listOf,
  planeSizeOf,
  type Windows,
  withPlaneSize,
} from './pooling.js';

const MAX_KERNEL = kernel<{ windows: Shape }>('maxPoolGradient');
const PICK_KERNEL = kernel<{ windows: Shape }>('maxPoolPick');
const AVERAGE_KERNEL = kernel<{ countIncludePad: boolean; windows: Shape }>('avgPoolGradient');
const ADAPTIVE_KERNEL = kernel('adaptiveAvgPoolGradient');

/** `size` is the height and width of what was pooled. */
export interface Unpooled {
  readonly layout: Layout;
  readonly size: Shape;
}

function gradient<A extends { readonly layout: Layout }>(
  name: string,
  sizeOfResult: (shape: Shape, attributes: A) => Shape,
  write: (output: View, inputs: View[], attributes: A) => void,
): Apply<A> {
  return primitive<A>({
    name,
    writesTo: PACKED_OUT,
    result: ([{ shape, dtype }], attributes) => ({
      shape: withPlaneSize(shape, attributes.layout, sizeOfResult(shape, attributes)),
      dtype: workingFloat(dtype),
    }),
    lower(target, inputs, attributes) {
      if (inputs[0].size === 0) return void copyInto(target, scalarView(0, target.dtype));
      const { layout } = attributes;
      const images = inputs.map((input) => asImages(densify(input, target.dtype), layout));
      write(asImages(target, layout), images, attributes);
    },
  });
}

/** For images and the cotangent of their `MAX_POOL`: gives each window's to its first maximum. */
export const MAX_POOL_GRADIENT = gradient<Windows>(
  'maxPoolGradient',
  (shape, { layout }) => planeSizeOf(shape, layout),
  (output, inputs, windows) => emit(MAX_KERNEL, [output], inputs, { windows: listOf(windows) }),
);

/** Its transpose: the elements of the second input, where the windows of the first have that maximum. */
export const MAX_POOL_PICK = gradient<Windows>(
  'maxPoolPick',
  countWindows,
  (output, inputs, windows) => emit(PICK_KERNEL, [output], inputs, { windows: listOf(windows) }),
);

/** The transpose of `AVERAGE_POOL`. */
export const AVERAGE_POOL_GRADIENT = gradient<AverageWindows & Unpooled>(
  'avgPoolGradient',
  (_, { size }) => size,
  (output, inputs, attributes) => {
    const { countIncludePad } = attributes;
    emit(AVERAGE_KERNEL, [output], inputs, { countIncludePad, windows: listOf(attributes) });
  },
);

/** The transpose of `ADAPTIVE_AVERAGE_POOL`. */
export const ADAPTIVE_AVERAGE_POOL_GRADIENT = gradient<Unpooled>(
  'adaptiveAvgPoolGradient',
  (_, { size }) => size,
  (output, inputs) => emit(ADAPTIVE_KERNEL, [output], inputs),
);
