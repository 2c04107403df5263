// The outputs that lie one stride apart all meet the same taps of the kernel. So each such *phase* of
// the result is an ordinary convolution with those taps, and no zeros are put between the inputs.
// Phases whose windows slide alike share one convolution, as further outputs of it.

import { asPlainInteger, sizeOf } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyInto } from '../support/assign.js';
import { scalarView } from '../support/constants.js';
import { NO_OUT, primitive } from '../support/define.js';
import { channelsFirst, shapeIn } from '../support/layout.js';
import { reshaped } from '../support/views.js';
import { CONVOLUTION } from './convolution.js';
import type { Geometry, Slide } from './convolution-kernels.js';
import type { LayerAttributes } from './epilogue.js';

/** Some phases that slide alike. Each has the next taps, and starts one dilation after the last. */
interface Phases {
  count: number;
  /** The first output of the first. */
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
function phasesOf({ outputs, stride, padding, dilation }: Slide, taps: number): Phases[] {
  const common = greatestCommonDivisor(stride, dilation);
  const tapStep = stride / common;
  const phases: Phases[] = [];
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
    const previous = phases.at(-1);
    const isAlike =
      previous?.tapCount === tapCount &&
      previous.lastTap + previous.count === lastTap &&
      previous.slide.padding === slide.padding &&
      previous.slide.outputs === slide.outputs;
    if (isAlike) previous.count++;
    else phases.push({ count: 1, start, lastTap, tapCount, tapStep, slide });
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

function writePhases(
  target: View,
  [x, weight, ...lists]: readonly View[],
  row: Phases,
  column: Phases,
  attributes: LayerAttributes & Geometry,
): void {
  const { down, across, groups, layout } = attributes;
  const outputsEach = weight.shape[0] / groups;
  const outputs = [groups, row.count, column.count, outputsEach];
  const taps = weight
    .slice(2, row.lastTap, row.tapCount, -row.tapStep)
    .slice(3, column.lastTap, column.tapCount, -column.tapStep);
  const [outputStep, , rowStep, columnStep] = weight.strides;
  const filters = taps.restride(
    [...outputs, ...taps.shape.slice(1)],
    [outputsEach * outputStep, rowStep, columnStep, outputStep, ...taps.strides.slice(1)],
  );
  const biases = lists.map((list) =>
    (list.reshape([groups, 1, 1, outputsEach]) as View).broadcastTo(outputs),
  );
  const factors = [filters, ...biases].map((each) =>
    reshaped(each, [sizeOf(outputs), ...each.shape.slice(outputs.length)]),
  );
  const geometry = { ...attributes, down: row.slide, across: column.slide };
  if (row.slide.outputs === down.outputs && column.slide.outputs === across.outputs) {
    CONVOLUTION([x, ...factors], geometry, target);
    return;
  }
  const planes = channelsFirst(target, layout);
  const first = planes
    .slice(2, row.start, row.slide.outputs, down.stride)
    .slice(3, column.start, column.slide.outputs, across.stride);
  const [imageStride, channelStride, rowStride, columnStride] = planes.strides;
  const all = first.restride(
    [first.shape[0], ...outputs, ...first.shape.slice(2)],
    [
      imageStride,
      outputsEach * channelStride,
      down.dilation * rowStride,
      across.dilation * columnStride,
      channelStride,
      ...first.strides.slice(2),
    ],
  );
  const sums = channelsFirst(CONVOLUTION([x, ...factors], geometry), layout);
  copyInto(all, reshaped(sums, all.shape));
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
    const areAllMet = (phases: readonly Phases[], { stride, outputs }: Slide): boolean =>
      phases.reduce((total, { count }) => total + count, 0) === Math.min(stride, outputs);
    if (!areAllMet(rows, down) || !areAllMet(columns, across)) {
      copyInto(planes, lists[0]?.withNewAxes([1, 2]) ?? scalarView(0, target.dtype));
    }
    const forward = asForwardWeight(weight, groups);
    for (const row of rows) {
      for (const column of columns) {
        writePhases(target, [x, forward, ...lists], row, column, attributes);
      }
    }
  },
});
