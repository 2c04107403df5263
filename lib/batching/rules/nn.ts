// Pooling, the norms and attention.

import { workingFloat } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import type { Normalizing } from '../../primitives/nn/norm-gradient.js';
import type { GroupNorm, LaneNorm, Norm } from '../../primitives/nn/norms.js';
import { finished } from '../../primitives/nn/separate-epilogue.js';
import { castTo } from '../../primitives/support/copy.js';
import { reshaped } from '../../primitives/support/views.js';
import {
  type BatchedCall,
  BROADCASTING,
  forEach,
  ON_LAST_AXES,
  type Rules,
  rule,
  STACKED,
  shifted,
} from '../rule.js';
import { joined, LAYERS } from './layers.js';

/** Where the items have weights or biases of their own, those are applied after the norm. */
function normThenAffine<A extends Norm>(call: BatchedCall<A>, x: View, lists: View[]): View {
  const { hasWeight, hasBias } = call.attributes;
  const plain = { hasWeight: false, hasBias: false } as Partial<A>;
  const [normalized] = call.apply([castTo(x, workingFloat(x.dtype))], plain);
  const steps = { dtype: call.types[0].dtype, hasScale: hasWeight, hasBias, activation: undefined };
  return finished(call.asBatch(normalized), lists, steps);
}

const LANE_NORM = rule<LaneNorm>((call) => {
  if (call.isOnlyBatched(0)) return call.apply(call.inputs);
  const lists = call.items.slice(1).map((_, at) => call.aligned(at + 1, call.items[0].rank));
  return normThenAffine(call, call.batch(0), lists);
});

const GROUP_NORM = rule<GroupNorm>((call) => {
  const x = joined(call.batch(0));
  if (call.isOnlyBatched(0)) return call.asBatch(call.apply(call.inputs.with(0, x))[0]);
  const channelAxis = call.attributes.layout === 'NCHW' ? 1 : x.rank - 1;
  const shape = call.shapeOf(x.shape.map((size, axis) => (axis === channelAxis ? size : 1)));
  const lists = call.batches().slice(1);
  return normThenAffine(
    call,
    x,
    lists.map((list) => reshaped(list, shape)),
  );
});

export const NN: Rules = {
  ...LAYERS,
  ...forEach('maxPool avgPool adaptiveAvgPool', ON_LAST_AXES),
  ...forEach('avgPoolGradient adaptiveAvgPoolGradient', ON_LAST_AXES),
  ...forEach('maxPoolGradient maxPoolPick', STACKED),
  ...forEach('layerNorm rmsNorm', LANE_NORM),
  groupNorm: GROUP_NORM,
  normGradient: rule<Normalizing>((call) =>
    call.apply(call.batches(), { axes: shifted(call.attributes.axes) }),
  ),
  ...forEach('attention attentionGradient', BROADCASTING),
};
