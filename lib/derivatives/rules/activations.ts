// The activations. At a kink, each has the slope that it has in PyTorch.

import type { NDArray } from '../../core/ndarray.js';
import { where } from '../../ops/elementwise/where.js';
import type { Rules } from '../rule.js';
import { elementwiseRule, ofInput, ofResult, onlyWhere, unless } from './elementwise.js';

const isBetween = (x: NDArray, low: number, high: number): NDArray =>
  x.greater(low).logicalAnd(x.less(high));

/** The derivative of `x * sigmoid(u)`, where that of `u` is `slope`. */
function ofGate(x: NDArray, u: NDArray, slope?: NDArray): NDArray {
  const gate = u.sigmoid();
  const spread = gate.multiply(gate.reverseSubtract(1)).multiply(x);
  return gate.add(slope ? spread.multiply(slope) : spread);
}

const { SQRT1_2 } = Math;
const PEAK_DENSITY = 1 / Math.sqrt(2 * Math.PI);
const TANH_SCALE = 2 * Math.sqrt(2 / Math.PI);
const TANH_CUBIC = 0.044715;

export const ACTIVATIONS: Rules = {
  // These two need only their results, so a layer's sums need not be stored beside them.
  relu: ofResult((g, y) => unless(y.lessEqual(0), g)),
  relu6: ofResult((g, y) => unless(y.lessEqual(0).logicalOr(y.greaterEqual(6)), g)),
  leakyRelu: elementwiseRule('inputs', (g, [x, slope]) => [
    () => where(x.greater(0), g, g.multiply(slope)),
  ]),
  elu: elementwiseRule('inputs', (g, [x, alpha]) => {
    const isPositive = x.greater(0);
    return [() => where(isPositive, g, g.multiply(unless(isPositive, x).exp()).multiply(alpha))];
  }),
  sigmoid: ofResult((g, y) => g.multiply(y.reverseSubtract(1).multiply(y))),
  softplus: ofInput((g, x) => g.multiply(x.sigmoid())),
  silu: ofInput((g, x) => g.multiply(ofGate(x, x))),
  mish: ofInput((g, x) => {
    const gate = x.softplus().tanh();
    return g.multiply(gate.add(gate.square().reverseSubtract(1).multiply(x.sigmoid()).multiply(x)));
  }),
  gelu: ofInput((g, x) => {
    const density = x.square().multiply(-0.5).exp().multiply(PEAK_DENSITY);
    return g.multiply(x.multiply(-SQRT1_2).erfc().multiply(0.5).add(density.multiply(x)));
  }),
  geluTanh: ofInput((g, x) => {
    const square = x.square();
    const u = square
      .multiply(TANH_SCALE * TANH_CUBIC)
      .add(TANH_SCALE)
      .multiply(x);
    return g.multiply(ofGate(x, u, square.multiply(3 * TANH_SCALE * TANH_CUBIC).add(TANH_SCALE)));
  }),
  hardsigmoid: ofInput((g, x) => onlyWhere(isBetween(x, -3, 3), g.multiply(1 / 6))),
  hardswish: ofInput((g, x) =>
    unless(x.lessEqual(-3), where(x.less(3), g.multiply(x.multiply(1 / 3).add(0.5)), g)),
  ),
};
