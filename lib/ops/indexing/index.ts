export type { Slice } from '../../core/slice.js';
export { gatherNd, ravelMultiIndex, unravelIndex } from './coordinates.js';
export type { Index } from './get-set.js';
export { argwhere, compress, extract, flatnonzero, nonzero } from './nonzero.js';
export { oneHot } from './one-hot.js';
export { scatter } from './scatter.js';
export { segmentMax, segmentMean, segmentMin, segmentProd, segmentSum } from './segments.js';
export { type SliceBound, slice } from './slice.js';
export { putAlongAxis, take, takeAlongAxis } from './take.js';
