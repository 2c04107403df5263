// A draw with a location and a scale moves with them, as if the standard draw behind it were fixed.

import type { Distribution } from '../../primitives/random/draw.js';
import { type Backward, type Rules, rule, type Shares } from '../rule.js';

function pullDraw({
  g,
  inputs: [first, second],
  results: [y],
  attributes,
}: Backward<{ distribution: Distribution }>): Shares {
  switch (attributes.distribution) {
    case 'normal':
      return [g, () => g.multiply(y.subtract(first).divide(second))];
    case 'uniform': {
      const ofHigh = g.multiply(y.subtract(first).divide(second.subtract(first)));
      return [() => g.subtract(ofHigh), ofHigh];
    }
    case 'exponential':
      return [g.multiply(y.divide(first))];
    // A shape parameter decides which candidates are rejected, so the draw is not smooth in it.
    case 'gamma':
      return [undefined, () => g.multiply(y.divide(second))];
    default:
      return [undefined, undefined];
  }
}

export const RANDOM: Rules = {
  draw: rule('all', pullDraw),
  shuffle: 'grad sees it as a gather by shuffled indices',
};
