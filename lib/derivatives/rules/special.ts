// The special functions.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { zeros } from '../../ops/creation/filled.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { applied, type Rule, type Rules, ZERO } from '../rule.js';
import { elementwiseRule, ofInput, unless } from './elementwise.js';

const { PI } = Math;

const POLYGAMMA = elementwise('polygamma');

/** The derivative of `lgamma` of order `n + 1`. */
const polygamma = (n: NDArray, x: NDArray): NDArray =>
  applied(POLYGAMMA, [n, x], { dtype: viewOf(x).dtype });

const gaussian = (height: number): Rule =>
  ofInput((g, x) => g.multiply(x.square().negative().exp()).multiply(height));

/** The gamma distribution's density. The terms of its logarithm cancel, so they are in float64. */
function gammaDensity(inputs: readonly NDArray[]): NDArray {
  const [a, x] = inputs.map((each) => each.astype('float64'));
  return unless(x.equal(Infinity), a.subtract(1).xlogy(x).subtract(x).subtract(a.lgamma()).exp());
}

/** As in PyTorch, there is none with respect to the shape. */
const incompleteGamma = (sign: number): Rule =>
  elementwiseRule('inputs', (g, inputs) => [
    undefined,
    () => g.multiply(gammaDensity(inputs)).multiply(sign),
  ]);

export const SPECIAL: Rules = {
  erf: gaussian(2 / Math.sqrt(PI)),
  erfc: gaussian(-2 / Math.sqrt(PI)),
  lgamma: ofInput((g, x) => g.multiply(polygamma(zeros([], { dtype: x.dtype }), x))),
  polygamma: elementwiseRule('inputs', (g, [n, x]) => [ZERO, g.multiply(polygamma(n.add(1), x))]),
  igamma: incompleteGamma(1),
  igammac: incompleteGamma(-1),
};
