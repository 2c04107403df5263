// The special functions. As in PyTorch, none has a derivative in a shape parameter.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { full, ones } from '../../ops/creation/filled.js';
import { ldexp } from '../../ops/elementwise/float-parts.js';
import { where } from '../../ops/elementwise/where.js';
import { elementwise } from '../../primitives/elementwise/define.js';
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
const HUGE_T = 1e100;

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
  // What t has beyond HUGE_T is counted apart, since its square would overflow.
  const logExcess = t.abs().maximum(HUGE_T).divide(HUGE_T).log();
  const logGrowth = t.clip(-HUGE_T, HUGE_T).square().divide(df).log1p().add(logExcess.multiply(2));
  const power = df.add(1).multiply(-0.5).multiply(logGrowth);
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

/** `digamma(x) - digamma(x + step)`. For a small step that cancels, and a series about the middle is used. */
function fallOfDigamma(x: NDArray, step: NDArray): NDArray {
  const isSmall = step.abs().less(x.multiply(1e-3));
  const width = onlyWhere(isSmall, step);
  // At infinity, polygamma and its derivatives are 0 and take no time.
  const middle = where(isSmall, x.add(width.multiply(0.5)), Infinity);
  const bend = polygamma(full([], 3), middle).multiply(width).multiply(width).divide(24);
  const rise = polygamma(ones([]), middle).add(bend).multiply(width);
  const far = where(isSmall, 1, x);
  return where(isSmall, rise.negative(), digamma(far).subtract(digamma(far.add(step))));
}

/** The shares of `betaln`, for a cotangent `g`. */
function betalnShares(g: NDArray, inputs: readonly NDArray[]): (() => NDArray)[] {
  const [a, b] = inFloat64(inputs);
  return [() => g.multiply(fallOfDigamma(a, b)), () => g.multiply(fallOfDigamma(b, a))];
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

  sinc: elementwiseRule('all', (g, [x], y) => [g.multiply(slopeOfSinc(x, y))]),

  mantissa: ofInput((g, x) => ldexp(g, exponentOf(x).negative())),
  exponent: CONSTANT,
  ldexp: elementwiseRule([1], (g, [, n]) => [() => ldexp(g, n), ZERO]),
  fractional: elementwiseRule('nothing', (g) => [g]),
};
