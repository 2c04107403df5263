export { amax, amin, max, min, nanmax, nanmin, ptp } from './extrema.js';
export { mean, nanmean } from './mean.js';
export { nanprod, nansum, prod, sum } from './totals.js';
export { all, any, countNonzero } from './truth.js';
