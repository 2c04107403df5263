// Attention. Its gradient is a kernel, and only a second derivative stores all the scores.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { wrap } from '../../memory/scope.js';
import { arange } from '../../ops/creation/ranges.js';
import { where } from '../../ops/elementwise/where.js';
import { type Attention, leadingOf } from '../../primitives/nn/attention.js';
import {
  ATTENTION_GRADIENT,
  type AttentionGradient,
} from '../../primitives/nn/attention-gradient.js';
import { type Rules, rule } from '../rule.js';
import { unless, widened } from './elementwise.js';

const LANES = { axis: -1, keepdims: true } as const;

function weightsOf(q: NDArray, k: NDArray, mask: NDArray | undefined, how: Attention): NDArray {
  let scores = q.matmul(k.mT).multiply(how.scale);
  if (mask) scores = mask.dtype === 'bool' ? where(mask, scores, -Infinity) : scores.add(mask);
  if (how.isCausal) {
    const [queries, keys] = scores.shape.slice(-2).map((count) => arange(count));
    scores = where(keys.lessEqual(queries.expandDims(1)), scores, -Infinity);
  }
  const seesNoKey = scores.equal(-Infinity).all(LANES);
  return unless(seesNoKey, unless(seesNoKey, scores).softmax());
}

function gradientFormula(inputs: readonly NDArray[], how: AttentionGradient): NDArray[] {
  const leading = leadingOf(inputs.map(viewOf));
  const [q, k, v, g] = inputs
    .slice(0, 4)
    .map((x) => widened(x, how.dtype).broadcastTo([...leading, ...x.shape.slice(-2)]));
  const weights = weightsOf(q, k, inputs[4], how);
  const ofWeights = g.matmul(v.mT);
  const ofScores = ofWeights.subtract(ofWeights.multiply(weights).sum(LANES)).multiply(weights);
  const scaled = ofScores.multiply(how.scale);
  const shares = [scaled.matmul(k), scaled.mT.matmul(q), weights.mT.matmul(g)];
  return how.pullsMask ? [...shares, ofScores] : shares;
}

export const ATTENTION: Rules = {
  attention: rule<Attention>('inputs', ({ g, inputs, wanted, attributes }) =>
    ATTENTION_GRADIENT(inputs.toSpliced(3, 0, g).map(viewOf), {
      ...attributes,
      pullsMask: wanted[3] === true,
    }).map((view) => wrap(view)),
  ),
  attentionGradient: rule<AttentionGradient>('inputs', ({ through, attributes }) =>
    through((...inputs) => gradientFormula(inputs, attributes)),
  ),
};
