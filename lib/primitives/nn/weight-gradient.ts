import type { DTypeInfo } from '../../core/dtype.js';
import type { Shape } from '../../core/shape.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { copyInto } from '../support/assign.js';
import { scalarView } from '../support/constants.js';
import { PACKED_OUT, primitive } from '../support/define.js';
import { channelsFirst } from '../support/layout.js';
import {
  FEW_CHANNELS,
  type Geometry,
  type Steps,
  stepsOf,
  withPackedChannels,
} from './convolution-kernels.js';

const BY_WINDOWS = kernel<Steps>('conv2d.weightGradient');
const DEPTHWISE = kernel<Steps>('conv2d.depthwiseGradient');

export interface WeightGradient extends Geometry {
  /** The weight's height and width. */
  readonly taps: Shape;
  /** float32 or float64. */
  readonly dtype: DTypeInfo;
}

/** The cotangent of the weight of `CONVOLUTION`, from its images and the cotangent of its result. */
export const WEIGHT_GRADIENT = primitive<WeightGradient>({
  name: 'convolutionWeightGradient',
  writesTo: PACKED_OUT,
  result(inputs, { groups, layout, taps, dtype }) {
    const [channels, outputs] = inputs.map(({ shape }) => shape[layout === 'NCHW' ? 1 : 3]);
    return { shape: [outputs, channels / groups, ...taps], dtype };
  },
  lower(target, inputs, geometry) {
    const { groups, layout, dtype } = geometry;
    const [x, g] = inputs.map((input) => channelsFirst(input, layout));
    if (x.size === 0 || g.size === 0) return void copyInto(target, scalarView(0, dtype));
    const [outputs, inputsEach, height, width] = target.shape;
    if (inputsEach === 1 && outputs === groups && groups > FEW_CHANNELS) {
      const packed = [x, g].map((each) => withPackedChannels(each, dtype));
      return emit(DEPTHWISE, [target], packed, stepsOf(geometry));
    }
    // Each pixel is gathered once for each tap, so it pays to transpose it ahead.
    const isReread = inputsEach > FEW_CHANNELS && height * width > 1;
    const images = isReread ? withPackedChannels(x, dtype) : x;
    emit(BY_WINDOWS, [target], [images, g], stepsOf(geometry));
  },
});
