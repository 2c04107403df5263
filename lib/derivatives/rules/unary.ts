// The elementwise functions of one input.

import type { NDArray } from '../../core/ndarray.js';
import {
  CONSTANT,
  conjugated,
  forEach,
  IMAGINARY_UNIT,
  isComplex,
  type Rule,
  type Rules,
  rule,
  ZERO,
} from '../rule.js';
import { elementwiseRule, ofInput, ofResult, onlyWhere, unless } from './elementwise.js';

const { LN10, LN2, PI } = Math;

/** For a function that has a complex derivative, which is `factor` or one over `divisor`. */
const times = (factor: (x: NDArray) => NDArray): Rule =>
  ofInput((g, x) => g.multiply(conjugated(factor(x))));
const over = (divisor: (x: NDArray) => NDArray): Rule =>
  ofInput((g, x) => g.divide(conjugated(divisor(x))));
const scaled = (factor: number): Rule => elementwiseRule('nothing', (g) => [g.multiply(factor)]);

/** `1 - x²`, without cancellation near ±1. */
const oneMinusSquare = (x: NDArray): NDArray => x.reverseSubtract(1).multiply(x.add(1));

export const UNARY: Rules = {
  positive: rule('nothing', ({ g }) => [g]),
  negative: rule('nothing', ({ g }) => [g.negative()]),
  conj: rule('nothing', ({ g }) => [g.conj()]),
  deg2rad: scaled(PI / 180),
  rad2deg: scaled(180 / PI),

  abs: ofInput((g, x) => g.multiply(x.sign())),
  sign: elementwiseRule('all', (g, [x], y) => {
    if (!isComplex(x)) return [ZERO];
    // Only the part of `g` that turns `y` counts.
    const turn = y.conj().multiply(g).imag().divide(x.abs());
    return [unless(x.equal(0), y.multiply(IMAGINARY_UNIT).multiply(turn))];
  }),
  angle: ofInput((g, x) => unless(x.equal(0), g.multiply(IMAGINARY_UNIT).divide(x.conj()))),
  nanToNum: elementwiseRule([0], (g, [x]) => {
    if (!isComplex(x)) return [onlyWhere(x.isfinite(), g)];
    const imaginary = onlyWhere(x.imag().isfinite(), g.imag()).multiply(IMAGINARY_UNIT);
    return [onlyWhere(x.real().isfinite(), g.real()).add(imaginary)];
  }),

  reciprocal: ofResult((g, y) => g.multiply(conjugated(y.square())).negative()),
  cube: times((x) => x.square().multiply(3)),
  sqrt: ofResult((g, y) => g.divide(conjugated(y).multiply(2))),
  cbrt: ofResult((g, y) => g.divide(y.square().multiply(3))),
  exp: ofResult((g, y) => g.multiply(conjugated(y))),
  exp2: ofResult((g, y) => g.multiply(conjugated(y)).multiply(LN2)),
  expm1: times((x) => x.exp()),
  log: over((x) => x),
  log2: over((x) => x.multiply(LN2)),
  log10: over((x) => x.multiply(LN10)),
  log1p: over((x) => x.add(1)),

  sin: times((x) => x.cos()),
  cos: times((x) => x.sin().negative()),
  tan: ofResult((g, y) => g.multiply(conjugated(y.square().add(1)))),
  arcsin: over((x) => oneMinusSquare(x).sqrt()),
  arccos: over((x) => oneMinusSquare(x).sqrt().negative()),
  arctan: over((x) => x.square().add(1)),
  sinh: times((x) => x.cosh()),
  cosh: times((x) => x.sinh()),
  tanh: ofResult((g, y) => g.multiply(conjugated(oneMinusSquare(y)))),
  arcsinh: over((x) => (isComplex(x) ? x.square().add(1).sqrt() : x.hypot(1))),
  arccosh: over((x) => x.subtract(1).sqrt().multiply(x.add(1).sqrt())),
  arctanh: over(oneMinusSquare),

  ...forEach('floor ceil trunc rint roundToFraction roundToMultiple', CONSTANT),
  ...forEach(
    'isfinite isinf isposinf isneginf isnan signbit isreal iscomplex bitwiseInvert bitwiseCount',
    CONSTANT,
  ),
};
