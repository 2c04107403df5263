// The outputs that lie one stride apart all meet the same taps of the kernel. So each such *phase* of
// the result is an ordinary convolution with those taps, and no zeros are put between the inputs.

import { asPlainInteger } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyInto } from '../support/assign.js';
import { scalarView } from '../support/constants.js';
import { NO_OUT, primitive } from '../support/define.js';
import { channelsFirst, shapeIn } from '../support/layout.js';
import { reshaped } from '../support/views.js';
import { CONVOLUTION } from './convolution.js';
import type { Geometry, Slide } from './convolution-kernels.js';
import type { LayerAttributes } from './epilogue.js';

interface Phase {
  /** Its first output. */
  readonly start: number;
  /** Its taps, which the convolution takes from the last backwards. */
  readonly lastTap: number;
  readonly tapCount: number;
  readonly tapStep: number;
  readonly slide: Slide;
}

const greatestCommonDivisor = (a: number, b: number): number =>
  b === 0 ? a : greatestCommonDivisor(b, a % b);

/** Input i and tap t meet at output `i * stride - padding + t * dilation`. */
function phasesOf({ outputs, stride, padding, dilation }: Slide, taps: number): Phase[] {
  const common = greatestCommonDivisor(stride, dilation);
  const tapStep = stride / common;
  const phases: Phase[] = [];
  for (let firstTap = 0; firstTap < Math.min(taps, tapStep); firstTap++) {
    const tapCount = Math.ceil((taps - firstTap) / tapStep);
    const lastTap = firstTap + (tapCount - 1) * tapStep;
    const reach = lastTap * dilation - padding;
    const start = asPlainInteger(((reach % stride) + stride) % stride);
    if (start >= outputs) continue;
    const slide = {
      outputs: Math.ceil((outputs - start) / stride),
      stride: 1,
      padding: asPlainInteger((reach - start) / stride),
      dilation: dilation / common,
    };
    phases.push({ start, lastTap, tapCount, tapStep, slide });
  }
  return phases;
}

/** From `[C, O / groups, KH, KW]` to `[O, C / groups, KH, KW]`. */
function asForwardWeight(weight: View, groups: number): View {
  const [inputs, outputsEach, height, width] = weight.shape;
  const grouped = reshaped(weight, [groups, inputs / groups, outputsEach, height, width]);
  const shape = [groups * outputsEach, inputs / groups, height, width];
  return reshaped(grouped.permute([0, 2, 1, 3, 4]), shape);
}

/**
 * The transpose of `CONVOLUTION`, with a weight of `[C, O / groups, KH, KW]`. The slides are those of
 * the forward convolution, except that `outputs` is this result's size. It has no scale or activation.
 */
export const TRANSPOSED_CONVOLUTION = primitive<LayerAttributes & Geometry>({
  name: 'transposedConvolution',
  result: ([x, weight], { down, across, groups, layout, dtype }) => ({
    shape: shapeIn(layout, [x.shape[0], groups * weight.shape[1], down.outputs, across.outputs]),
    dtype,
  }),
  // Each phase reads the input again.
  writesTo: NO_OUT,
  lower(target, [x, weight, ...lists], attributes) {
    if (target.size === 0) return;
    const { down, across, groups, layout } = attributes;
    const planes = channelsFirst(target, layout);
    const rows = phasesOf(down, weight.shape[2]);
    const columns = phasesOf(across, weight.shape[3]);
    const areAllMet = (phases: readonly Phase[], { stride, outputs }: Slide): boolean =>
      phases.length === Math.min(stride, outputs);
    if (!areAllMet(rows, down) || !areAllMet(columns, across)) {
      copyInto(planes, lists[0]?.withNewAxes([1, 2]) ?? scalarView(0, target.dtype));
    }
    const forward = asForwardWeight(weight, groups);
    for (const row of rows) {
      for (const column of columns) {
        const taps = forward
          .slice(2, row.lastTap, row.tapCount, -row.tapStep)
          .slice(3, column.lastTap, column.tapCount, -column.tapStep);
        const geometry = { ...attributes, down: row.slide, across: column.slide };
        const part = planes
          .slice(2, row.start, row.slide.outputs, down.stride)
          .slice(3, column.start, column.slide.outputs, across.stride);
        copyInto(part, channelsFirst(CONVOLUTION([x, taps, ...lists], geometry), layout));
      }
    }
  },
});
