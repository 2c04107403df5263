export { applyOverAxes } from './apply-over-axes.js';
export { argmax, argmin, nanargmax, nanargmin } from './arg-extrema.js';
export { average } from './average.js';
export {
  cumprod,
  cumsum,
  cumulativeProd,
  cumulativeSum,
  nancumprod,
  nancumsum,
} from './cumulative.js';
export { diff } from './diff.js';
export { allclose, arrayEqual, arrayEquiv } from './equality.js';
export { amax, amin, max, min, nanmax, nanmin, ptp } from './extrema.js';
export { mean, nanmean } from './mean.js';
export * from './real-if-close.js';
export { nanprod, nansum, prod, sum } from './sum-prod.js';
export { trace } from './trace.js';
export { all, any, countNonzero } from './truth.js';
export { nanstd, nanvar, std, var } from './variance.js';
