// The norms. One kernel pulls a cotangent back through normalized lanes, and ordinary ops do the rest.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { range, sizeOf } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { NORM_GRADIENT, type Normalizing } from '../../primitives/nn/norm-gradient.js';
import type { GroupNorm, LaneNorm } from '../../primitives/nn/norms.js';
import { type Rule, type Rules, rule } from '../rule.js';
import { widened } from './elementwise.js';

/** The cotangent of `x`, and its normalized lanes. */
export const pullNormalized = (x: NDArray, g: NDArray, normalizing: Normalizing): NDArray[] =>
  NORM_GRADIENT([viewOf(x), viewOf(g)], normalizing).map((view) => wrap(view));

function laneNorm(centres: boolean): Rule {
  return rule<LaneNorm>('inputs', ({ g: given, inputs: [x, weight], attributes }) => {
    const { laneRank, epsilon, hasWeight } = attributes;
    const g = widened(given);
    const normalizing = { axes: range(x.ndim).slice(x.ndim - laneRank), epsilon, centres };
    const [share, normalized] = pullNormalized(x, hasWeight ? g.multiply(weight) : g, normalizing);
    return hasWeight ? [share, () => g.multiply(normalized), g] : [share, g];
  });
}

const GROUP_NORM = rule<GroupNorm>('inputs', ({ g: given, inputs: [x, weight], attributes }) => {
  const { groups, layout, epsilon, hasWeight } = attributes;
  const g = widened(given);
  const isFirst = layout === 'NCHW';
  const channelAxis = isFirst ? 1 : x.ndim - 1;
  const others = viewOf(x).otherAxes([channelAxis]);
  const pixels = sizeOf(others.slice(1).map((axis) => x.shape[axis]));
  const channels = [groups, x.shape[channelAxis] / groups];
  const shape = isFirst ? [x.shape[0], ...channels, pixels] : [x.shape[0], pixels, ...channels];
  const weighed = hasWeight ? g.multiply(weight.expandDims(others)) : g;
  const normalizing = { axes: [isFirst ? 2 : 1, 3], epsilon, centres: true };
  const [share, normalized] = pullNormalized(
    x.reshape(shape),
    weighed.reshape(shape),
    normalizing,
  ).map((each) => each.reshape(x.shape));
  const ofBias = (): NDArray => g.sum({ axis: others });
  const ofWeight = (): NDArray => g.multiply(normalized).sum({ axis: others });
  return hasWeight ? [share, ofWeight, ofBias] : [share, ofBias];
});

function normGradientFormula(x: NDArray, g: NDArray, normalizing: Normalizing): NDArray[] {
  const { axes, epsilon, centres } = normalizing;
  const mean = (y: NDArray): NDArray => y.mean({ axis: axes, keepdims: true });
  const centred = (y: NDArray): NDArray => (centres ? y.subtract(mean(y)) : y);
  const deviations = centred(x);
  const spread = mean(deviations.square()).add(epsilon).sqrt();
  const normalized = deviations.divide(spread);
  const along = normalized.multiply(mean(g.multiply(normalized)));
  return [centred(g).subtract(along).divide(spread), normalized];
}

export const NORMS: Rules = {
  layerNorm: laneNorm(true),
  rmsNorm: laneNorm(false),
  groupNorm: GROUP_NORM,
  normGradient: rule<Normalizing>('inputs', ({ through, attributes }) =>
    through((x, g) => normGradientFormula(widened(x), widened(g), attributes)),
  ),
};
