export * from './activations.js';
export * from './arithmetic.js';
export * from './basic.js';
export { i0 } from './bessel.js';
export * from './binary-math.js';
export * from './bitwise.js';
export * from './classify.js';
export * from './clip.js';
export {
  equal,
  greater,
  greaterEqual,
  isclose,
  less,
  lessEqual,
  notEqual,
} from './comparison.js';
export * from './complex.js';
export * from './discrete.js';
export * from './division.js';
export * from './exp-log.js';
export * from './extrema.js';
export * from './float-parts.js';
export * from './float-power.js';
export * from './hyperbolic.js';
export * from './incomplete-gamma.js';
export { nanToNum } from './nan-to-num.js';
export * from './power.js';
export * from './round.js';
export * from './rounding.js';
export * from './sinc.js';
export * from './special.js';
export * from './trigonometric.js';
export { where } from './where.js';
