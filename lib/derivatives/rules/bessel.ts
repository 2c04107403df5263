// The modified Bessel functions. Their recurrences cancel near 0 and far out, where series take over.

import type { NDArray } from '../../core/ndarray.js';
import { i0, i0e } from '../../ops/elementwise/bessel.js';
import { where } from '../../ops/elementwise/where.js';
import { i1, i1e } from '../../special/bessel.js';
import type { Rule, Rules } from '../rule.js';
import { elementwiseRule, ofInput, onlyWhere, unless } from './elementwise.js';

const { PI } = Math;

const NEAR = 0.25;
const FAR = 128;
const TERMS = 8;

/** `1 + ratio(1) x (1 + ratio(2) x (1 + …))`. */
function series(x: NDArray, ratio: (k: number) => number): NDArray {
  let sum = x.multiply(ratio(TERMS - 1)).add(1);
  for (let k = TERMS - 2; k >= 1; k--) sum = sum.multiply(x).multiply(ratio(k)).add(1);
  return sum;
}

/** `y / x`, for a `y` that is `i1(x)` or, if scaled, `i1e(x)`. */
function overArgument(y: NDArray, x: NDArray, isScaled: boolean): NDArray {
  const isNear = x.abs().less(NEAR);
  const small = onlyWhere(isNear, x);
  const plain = series(small.square(), (k) => 1 / (4 * k * (k + 1))).multiply(0.5);
  const near = isScaled ? plain.divide(small.abs().exp()) : plain;
  return where(isNear, near, y.divide(where(isNear, 1, x)));
}

/** The slope of `i0e` or `i1e` at a `size` from FAR on, by Hankel's expansion. */
function slopeFarOut(order: number, size: NDArray): NDArray {
  const inverse = size.reciprocal();
  const ratio = (k: number): number =>
    (((2 * k - 1) ** 2 - 4 * order ** 2) / (8 * k)) * ((2 * k + 1) / (2 * k - 1));
  return series(inverse, ratio)
    .multiply(inverse)
    .divide(size.sqrt().multiply(-Math.sqrt(8 * PI)));
}

/** Up to FAR the recurrence loses about three digits, which float64 can spare. */
const scaledRule = (order: number, byRecurrence: (x: NDArray) => NDArray): Rule =>
  ofInput((g, given) => {
    const x = given.astype('float64');
    const isFar = x.abs().greater(FAR);
    const outward = slopeFarOut(order, where(isFar, x.abs(), FAR));
    const far = order === 0 ? outward.multiply(x.sign()) : outward;
    return g.multiply(where(isFar, far, byRecurrence(x)));
  });

export const BESSEL: Rules = {
  i0: ofInput((g, x) => g.multiply(i1(x))),
  i1: elementwiseRule('all', (g, [x], y) => [
    g.multiply(i0(x).subtract(overArgument(unless(y.isinf(), y), x, false))),
  ]),
  i0e: scaledRule(0, (x) => i1e(x).subtract(x.sign().multiply(i0e(x)))),
  i1e: scaledRule(1, (x) => {
    const y = i1e(x);
    return i0e(x)
      .subtract(x.sign().multiply(y))
      .subtract(overArgument(y, x, true));
  }),
};
