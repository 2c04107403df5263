import { workingFloat } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { PACKED_OUT, primitive } from '../support/define.js';
import { channelsFirst, shapeIn } from '../support/layout.js';
import { convolveInto, type Geometry } from './convolution-kernels.js';
import { epilogueOf, type LayerAttributes } from './epilogue.js';

/**
 * The cross-correlation of a batch of images, in the geometry's layout, with a weight of
 * `[O, C / groups, KH, KW]`.
 */
export const CONVOLUTION = primitive<LayerAttributes & Geometry>({
  name: 'convolution',
  writesTo: PACKED_OUT,
  result: ([x, weight], { down, across, layout, dtype }) => ({
    shape: shapeIn(layout, [x.shape[0], weight.shape[0], down.outputs, across.outputs]),
    dtype,
  }),
  lower(target, [x, weight, ...lists], attributes) {
    const { down, across, layout } = attributes;
    const working = workingFloat(target.dtype);
    const planes = channelsFirst(target, layout);
    const [count, outputs] = planes.shape;
    const result = planes.reshape([count, outputs, down.outputs * across.outputs]) as View;
    const epilogue = epilogueOf(result, 1, lists, attributes, working);
    convolveInto(result, [channelsFirst(x, layout), weight], attributes, epilogue, working);
  },
});
