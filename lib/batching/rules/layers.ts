// The layers with a weight. Items that share it are more images, and items that do not are more groups.

import { range } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import type { Geometry } from '../../primitives/nn/convolution-kernels.js';
import type { LayerAttributes } from '../../primitives/nn/epilogue.js';
import { finished, onlySums } from '../../primitives/nn/separate-epilogue.js';
import { multiplied } from '../../primitives/products/matmul.js';
import type { Layout } from '../../primitives/support/layout.js';
import { movedAxis, reshaped, transposed } from '../../primitives/support/views.js';
import { type Rules, rule } from '../rule.js';

/** Makes one axis of this one and the next. */
export function joined(x: View, axis = 0): View {
  return reshaped(x, x.shape.toSpliced(axis, 2, x.shape[axis] * x.shape[axis + 1]));
}

const channelAxis = (layout: Layout): number => (layout === 'NCHW' ? 1 : 3);

/** Images that have the channels of all the items. */
function withAllChannels(batch: View, layout: Layout): View {
  const axis = channelAxis(layout);
  return joined(movedAxis(batch, 0, axis), axis);
}

const SLIDING = rule<Geometry>((call) => {
  if (call.isOnlyBatched(0)) {
    return call.asBatch(call.apply(call.inputs.with(0, joined(call.inputs[0])))[0]);
  }
  if (call.size === 0) return undefined;
  const { groups, layout } = call.attributes;
  const [x, ...rest] = call.batches();
  const inputs = [withAllChannels(x, layout), ...rest.map((each) => joined(each))];
  const [result] = call.apply(inputs, { groups: groups * call.size });
  const axis = channelAxis(layout);
  const apart = reshaped(result, call.types[0].shape.toSpliced(axis, 0, call.size));
  return movedAxis(apart, axis, 0);
});

export const LAYERS: Rules = {
  linear: rule<LayerAttributes>((call) => {
    if (call.isOnlyBatched(0)) return call.apply(call.inputs);
    const rank = Math.max(call.items[0].rank, 2);
    const [x, weight, ...lists] = call.items.map((item, at) =>
      reshaped(
        call.batch(at),
        call.shapeOf(range(rank).map((axis) => item.shape[axis - rank + item.rank] ?? 1)),
      ),
    );
    const sums = multiplied(x, transposed(weight), onlySums(call.attributes).dtype);
    return call.asBatch(finished(sums, lists, call.attributes));
  }),
  convolution: SLIDING,
  transposedConvolution: SLIDING,
  convolutionWeightGradient: rule<Geometry>((call) => {
    if (call.size === 0) return undefined;
    const { groups, layout } = call.attributes;
    const inputs = call.batches().map((batch) => withAllChannels(batch, layout));
    return call.asBatch(call.apply(inputs, { groups: groups * call.size })[0]);
  }),
};
