// A draw moves with the parameters that it is smooth in, as if the standard draw behind it were fixed.

import type { NDArray } from '../../core/ndarray.js';
import { where } from '../../ops/elementwise/where.js';
import type { Distribution } from '../../primitives/random/draw.js';
import { type Backward, type Rules, rule, type Shares } from '../rule.js';

/** A draw's distance from the end on its side is the root of a product of two widths. */
function pullTriangular(g: NDArray, y: NDArray, [left, mode, right]: readonly NDArray[]): Shares {
  const isLeft = y.less(mode);
  const end = where(isLeft, left, right);
  const half = g.multiply(y.subtract(end)).multiply(0.5);
  const ofMode = half.divide(mode.subtract(end));
  const ofFarEnd = half.divide(where(isLeft, right, left).subtract(end));
  const ofEnd = g.subtract(ofMode).subtract(ofFarEnd);
  return [where(isLeft, ofEnd, ofFarEnd), ofMode, where(isLeft, ofFarEnd, ofEnd)];
}

function pullDraw({
  g,
  inputs,
  results: [y],
  attributes,
}: Backward<{ distribution: Distribution }>): Shares {
  const [first, second] = inputs;
  switch (attributes.distribution) {
    case 'normal':
    case 'laplace':
    case 'logistic':
    case 'gumbel':
      return [g, () => g.multiply(y.subtract(first).divide(second))];
    case 'uniform': {
      const ofHigh = g.multiply(y.subtract(first).divide(second.subtract(first)));
      return [() => g.subtract(ofHigh), ofHigh];
    }
    case 'lognormal':
      return [
        () => g.multiply(y),
        () => g.multiply(y.xlogy(y).subtract(y.multiply(first)).divide(second)),
      ];
    case 'triangular':
      return pullTriangular(g, y, inputs);
    case 'exponential':
    case 'rayleigh':
      return [g.multiply(y.divide(first))];
    case 'weibull':
    case 'power':
      return [g.multiply(y.xlogy(y).divide(first)).negative()];
    case 'pareto':
      return [g.multiply(y.add(1).multiply(y.log1p()).divide(first)).negative()];
    // A shape parameter decides which candidates are rejected, so the draw is not smooth in it.
    case 'gamma':
      return [undefined, () => g.multiply(y.divide(second))];
    default:
      return inputs.map(() => undefined);
  }
}

export const RANDOM: Rules = {
  draw: rule('all', pullDraw),
  shuffle: 'grad sees it as a gather by shuffled indices',
};
