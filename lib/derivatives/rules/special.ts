// The special functions. As in PyTorch, none has a derivative in a shape parameter.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { ones } from '../../ops/creation/filled.js';
import { i0, i0e } from '../../ops/elementwise/bessel.js';
import { ldexp } from '../../ops/elementwise/float-parts.js';
import { where } from '../../ops/elementwise/where.js';
import { elementwise } from '../../primitives/elementwise/define.js';
import { i1, i1e } from '../../special/bessel.js';
import { betaln } from '../../special/beta.js';
import { digamma } from '../../special/gamma.js';
import { zeta } from '../../special/zeta.js';
import { applied, CONSTANT, type Rule, type Rules, ZERO } from '../rule.js';
import { elementwiseRule, ofInput, ofResult, onlyWhere, unless } from './elementwise.js';

const { PI } = Math;
const ROOT_PI = Math.sqrt(PI);
const ROOT_TWO_PI = Math.sqrt(2 * PI);

/** With more degrees of freedom, Student's distribution is normal to every digit. */
const MOST_FREEDOM = 1e25;

/** Applies a primitive that no op applies alone. */
function ofPrimitive(name: string): (...inputs: NDArray[]) => NDArray {
  const primitive = elementwise(name);
  return (...inputs) => applied(primitive, inputs, { dtype: viewOf(inputs[0]).dtype });
}

/** From order 1 on. */
const polygamma = ofPrimitive('polygamma');
const logNdtrSlope = ofPrimitive('logNdtrSlope');
const exponentOf = ofPrimitive('exponent');

/** For the terms of a formula that cancel. */
const inFloat64 = (inputs: readonly NDArray[]): NDArray[] => inputs.map((x) => x.astype('float64'));

/** `height * exp(rate * x²)`. */
const gaussian = (x: NDArray, height: number, rate: number): NDArray =>
  x.square().multiply(rate).exp().multiply(height);

function gammaDensity(inputs: readonly NDArray[]): NDArray {
  const [a, x] = inFloat64(inputs);
  return unless(x.equal(Infinity), a.subtract(1).xlogy(x).subtract(x).subtract(a.lgamma()).exp());
}

function betaDensity(inputs: readonly NDArray[]): NDArray {
  const [a, b, x] = inFloat64(inputs);
  const powers = a.subtract(1).xlogy(x).add(b.subtract(1).xlog1py(x.negative()));
  return powers.subtract(betaln(a, b)).exp();
}

function studentDensity(inputs: readonly NDArray[]): NDArray {
  const [given, t] = inFloat64(inputs);
  const df = given.minimum(MOST_FREEDOM);
  const power = df.add(1).multiply(-0.5).xlog1py(t.square().divide(df));
  return power
    .subtract(betaln(df.multiply(0.5), 0.5))
    .exp()
    .divide(df.sqrt());
}

const incompleteGamma = (sign: number): Rule =>
  elementwiseRule('inputs', (g, inputs) => [
    undefined,
    () => g.multiply(gammaDensity(inputs)).multiply(sign),
  ]);

/** The shares of `betaln`, for a cotangent `g`. */
function betalnShares(g: NDArray, inputs: readonly NDArray[]): (() => NDArray)[] {
  const [a, b] = inFloat64(inputs);
  const ofSum = digamma(a.add(b));
  return [a, b].map((x) => () => g.multiply(digamma(x).subtract(ofSum)));
}

/** `y / x`, for a function `y` that leaves 0 with the slope 1/2. */
function overArgument(y: NDArray, x: NDArray): NDArray {
  const isZero = x.equal(0);
  return where(isZero, 0.5, y.divide(where(isZero, 1, x)));
}

/** `x + y`, for `y = logNdtrSlope(x)`. Far to the left they cancel, and Laplace's fraction is used. */
function excessOfSlope(x: NDArray, y: NDArray): NDArray {
  const size = x.negative().maximum(12);
  let fraction = size;
  for (let k = 12; k >= 2; k--) fraction = size.add(fraction.reverseDivide(k));
  return where(x.less(-12), fraction.reciprocal(), x.add(y));
}

/** `(cos(πx) - sinc(x)) / x`. Near 0 that cancels, and its Taylor series is used. */
function slopeOfSinc(x: NDArray, y: NDArray): NDArray {
  const isNear = x.abs().less(0.25);
  const angle = onlyWhere(isNear, x).multiply(PI);
  const square = angle.square();
  let series = ones([], { dtype: x.dtype });
  for (let k = 8; k >= 1; k--) {
    series = square
      .multiply(series)
      .divide(2 * k * (2 * k + 3))
      .reverseSubtract(1);
  }
  const cosine = x.fmod(2).multiply(PI).cos();
  const far = cosine.subtract(y).divide(where(isNear, 1, x));
  return where(isNear, angle.multiply(series).multiply(-PI / 3), far);
}

export const SPECIAL: Rules = {
  erf: ofInput((g, x) => g.multiply(gaussian(x, 2 / ROOT_PI, -1))),
  erfc: ofInput((g, x) => g.multiply(gaussian(x, -2 / ROOT_PI, -1))),
  erfinv: ofResult((g, y) => g.multiply(gaussian(y, ROOT_PI / 2, 1))),
  erfcinv: ofResult((g, y) => g.multiply(gaussian(y, -ROOT_PI / 2, 1))),
  ndtr: ofInput((g, x) => g.multiply(gaussian(x, 1 / ROOT_TWO_PI, -0.5))),
  ndtri: ofResult((g, y) => g.multiply(gaussian(y, ROOT_TWO_PI, 0.5))),
  logNdtr: ofInput((g, x) => g.multiply(logNdtrSlope(x))),
  logNdtrSlope: elementwiseRule('all', (g, [x], y) => [
    g.multiply(y.multiply(excessOfSlope(x, y))).negative(),
  ]),

  gamma: elementwiseRule('all', (g, [x], y) => [g.multiply(y.multiply(digamma(x)))]),
  lgamma: ofInput((g, x) => g.multiply(digamma(x))),
  digamma: ofInput((g, x) => g.multiply(polygamma(ones([], { dtype: x.dtype }), x))),
  polygamma: elementwiseRule('inputs', (g, [n, x]) => [ZERO, g.multiply(polygamma(n.add(1), x))]),
  igamma: incompleteGamma(1),
  igammac: incompleteGamma(-1),
  riemannZeta: 'zeta has one only in q',
  hurwitzZeta: elementwiseRule('inputs', (g, [s, q]) => [
    undefined,
    () => g.multiply(s.multiply(zeta(s.add(1), q))).negative(),
  ]),

  beta: elementwiseRule('all', (g, inputs, y) => betalnShares(g.multiply(y), inputs)),
  betaln: elementwiseRule('inputs', betalnShares),
  betainc: elementwiseRule('inputs', (g, inputs) => [
    undefined,
    undefined,
    () => g.multiply(betaDensity(inputs)),
  ]),
  stdtr: elementwiseRule('inputs', (g, inputs) => [
    undefined,
    () => g.multiply(studentDensity(inputs)),
  ]),
  stdtrit: elementwiseRule('all', (g, [df], t) => [
    undefined,
    () => g.divide(studentDensity([df, t])),
  ]),

  i0: ofInput((g, x) => g.multiply(i1(x))),
  i0e: elementwiseRule('all', (g, [x], y) => [g.multiply(i1e(x).subtract(x.sign().multiply(y)))]),
  i1: elementwiseRule('all', (g, [x], y) => [
    g.multiply(i0(x).subtract(overArgument(unless(y.isinf(), y), x))),
  ]),
  i1e: elementwiseRule('all', (g, [x], y) => [
    g.multiply(i0e(x).subtract(x.sign().multiply(y)).subtract(overArgument(y, x))),
  ]),
  sinc: elementwiseRule('all', (g, [x], y) => [g.multiply(slopeOfSinc(x, y))]),

  mantissa: ofInput((g, x) => ldexp(g, exponentOf(x).negative())),
  exponent: CONSTANT,
  ldexp: elementwiseRule([1], (g, [, n]) => [() => ldexp(g, n), ZERO]),
  fractional: elementwiseRule('nothing', (g) => [g]),
};
