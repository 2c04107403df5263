// Softmax and its kin, and `standardize`.

import type { NDArray } from '../../core/ndarray.js';
import { sizeOf } from '../../core/shape.js';
import { SOFTMAX } from '../../primitives/models/softmax.js';
import type { ReducedAxes } from '../../primitives/reductions/define.js';
import { applied, type Rules, rule } from '../rule.js';
import { widened } from './elementwise.js';
import { pullNormalized } from './norms.js';
import { kept } from './reductions.js';

interface Lanes {
  readonly axes: readonly number[];
}

const total = (x: NDArray, { axes }: Lanes): NDArray => x.sum({ axis: axes, keepdims: true });

export const SOFTMAXES: Rules = {
  softmax: rule<Lanes>('results', ({ g: given, results, attributes }) => {
    const [g, y] = [widened(given), widened(results[0])];
    return [g.subtract(total(g.multiply(y), attributes)).multiply(y)];
  }),
  logSoftmax: rule<Lanes>('results', ({ g: given, results, attributes }) => {
    const [g, y] = [widened(given), widened(results[0])];
    return [g.subtract(y.exp().multiply(total(g, attributes)))];
  }),
  // `exp(x - y)` would lose the digits that a large result was rounded by.
  logsumexp: rule<ReducedAxes>('inputs', ({ g, inputs: [x], attributes }) => [
    applied(SOFTMAX, [widened(x)], { axes: attributes.axes }).multiply(kept(g, attributes)),
  ]),
  // With `ddof`, it is a multiple of the plain norm with a smaller epsilon.
  standardize: rule<Lanes & { ddof: number; epsilon: number }>(
    'inputs',
    ({ g, inputs: [x], attributes: { axes, ddof, epsilon } }) => {
      const length = Math.max(sizeOf(axes.map((axis) => x.shape[axis])), 1);
      const ratio = Math.max(length - ddof, 0) / length;
      const [share] = pullNormalized(x, g, { axes, epsilon: epsilon * ratio, centres: true });
      return [ratio === 1 ? share : share.multiply(Math.sqrt(ratio))];
    },
  ),
};
