// The elementwise functions of several inputs. Ties and kinks follow PyTorch.

import type { NDArray } from '../../core/ndarray.js';
import { where } from '../../ops/elementwise/where.js';
import {
  CONSTANT,
  conjugated,
  forEach,
  type Rule,
  type Rules,
  rule,
  type Shares,
  ZERO,
} from '../rule.js';
import { elementwiseRule, onlyWhere, unless } from './elementwise.js';

const { LN2 } = Math;

const ofInputs = (pull: (g: NDArray, a: NDArray, b: NDArray) => Shares): Rule =>
  elementwiseRule('inputs', (g, [a, b]) => pull(g, a, b));

function quotient(g: NDArray, a: NDArray, b: NDArray): [() => NDArray, () => NDArray] {
  return [
    () => g.divide(conjugated(b)),
    () => g.multiply(conjugated(a.divide(b).divide(b))).negative(),
  ];
}

/** The one that is chosen gets all of `g`, and equal ones get half each. */
function extreme(loses: (a: NDArray, b: NDArray) => NDArray): Rule {
  return ofInputs((g, a, b) => {
    const shared = where(a.equal(b), g.multiply(0.5), g);
    return [() => unless(loses(a, b), shared), () => unless(loses(b, a), shared)];
  });
}

/** One of the two gets all of `g`. */
function choice(isFirst: (a: NDArray, b: NDArray) => NDArray): Rule {
  return ofInputs((g, a, b) => {
    const first = isFirst(a, b);
    return [() => onlyWhere(first, g), () => unless(first, g)];
  });
}

/** For `log(base ** a + base ** b)` in that base. */
function logOfSum(logOfBase: number): Rule {
  return ofInputs((g, a, b) => {
    // Equal infinities tie, as two probabilities of 0 do.
    const isTie = a.equal(b).logicalAnd(a.isinf());
    const share = (own: NDArray, other: NDArray) => (): NDArray =>
      g.multiply(unless(isTie, own.subtract(other)).multiply(logOfBase).sigmoid());
    return [share(a, b), share(b, a)];
  });
}

export const BINARY: Rules = {
  add: rule('nothing', ({ g }) => [g, g]),
  subtract: rule('nothing', ({ g }) => [g, () => g.negative()]),
  multiply: elementwiseRule('others', (g, [a, b]) => [
    () => g.multiply(conjugated(b)),
    () => g.multiply(conjugated(a)),
  ]),
  divide: ofInputs(quotient),
  divideNoNan: ofInputs((g, a, b) => {
    const isZero = b.equal(0);
    return quotient(unless(isZero, g), a, where(isZero, 1, b));
  }),
  xdivy: ofInputs((g, a, b) => {
    const isZero = a.equal(0).logicalAnd(b.equal(0));
    return quotient(unless(isZero, g), a, where(isZero, 1, b));
  }),
  remainder: ofInputs((g, a, b) => [g, () => g.multiply(a.floorDivide(b)).negative()]),
  fmod: ofInputs((g, a, b) => [g, () => g.multiply(a.truncateDivide(b)).negative()]),
  squaredDifference: ofInputs((g, a, b) => {
    const share = g.multiply(conjugated(a.subtract(b))).multiply(2);
    return [share, () => share.negative()];
  }),
  power: elementwiseRule('all', (g, [a, b], y) => [
    // Each exception is made before the step that would give NaN, which a second derivative would meet.
    () =>
      g.multiply(
        conjugated(b.multiply(a.power(where(b.equal(0).logicalAnd(a.equal(0)), 1, b.subtract(1))))),
      ),
    () =>
      g.multiply(
        conjugated(y.multiply(where(a.equal(0).logicalAnd(b.real().greaterEqual(0)), 1, a).log())),
      ),
  ]),

  hypot: elementwiseRule('all', (g, [a, b], y) => [
    () => g.multiply(a.divideNoNan(y)),
    () => g.multiply(b.divideNoNan(y)),
  ]),
  arctan2: ofInputs((g, a, b) => {
    const length = a.hypot(b);
    const safe = where(length.equal(0), 1, length);
    const share = g.divide(safe);
    return [() => share.multiply(b.divide(safe)), () => share.multiply(a.divide(safe)).negative()];
  }),
  logaddexp: logOfSum(1),
  logaddexp2: logOfSum(LN2),
  xlogy: ofInputs((g, a, b) => [
    () => g.xlogy(where(a.equal(0).logicalAnd(b.lessEqual(0)), 1, b)),
    () => g.multiply(a.xdivy(b)),
  ]),
  xlog1py: ofInputs((g, a, b) => [
    () => g.xlog1py(unless(a.equal(0).logicalAnd(b.lessEqual(-1)), b)),
    () => g.multiply(a.xdivy(b.add(1))),
  ]),
  copysign: elementwiseRule('all', (g, [a], y) => [
    () => g.multiply(a.sign().multiply(y.sign())),
    ZERO,
  ]),
  heaviside: elementwiseRule([0], (g, [a]) => [ZERO, () => onlyWhere(a.equal(0), g)]),
  nextafter: rule('nothing', ({ g }) => [g, ZERO]),

  minimum: extreme((a, b) => a.greater(b)),
  maximum: extreme((a, b) => a.less(b)),
  fmin: choice((a, b) => a.lessEqual(b).logicalOr(b.isnan())),
  fmax: choice((a, b) => a.greaterEqual(b).logicalOr(b.isnan())),
  absMin: choice((a, b) => a.abs().lessEqual(b.abs()).logicalOr(a.isnan())),
  absMax: choice((a, b) => a.abs().greaterEqual(b.abs()).logicalOr(a.isnan())),
  clip: elementwiseRule('inputs', (g, [x, low, high]) => [
    () => onlyWhere(x.greaterEqual(low).logicalAnd(x.lessEqual(high)), g),
    () => onlyWhere(x.less(low).logicalAnd(low.lessEqual(high)), g),
    () => onlyWhere(x.greater(high).logicalOr(high.less(low)), g),
  ]),
  where: rule([0], ({ g, inputs: [condition] }) => [
    ZERO,
    () => onlyWhere(condition, g),
    () => unless(condition, g),
  ]),

  ...forEach('floorDivide truncateDivide', CONSTANT),
  ...forEach('equal notEqual less lessEqual isclose iscloseEqualNan', CONSTANT),
  ...forEach(
    'bitwiseAnd bitwiseOr bitwiseXor leftShift rightShift rotateLeft rotateRight gcd lcm',
    CONSTANT,
  ),
};
