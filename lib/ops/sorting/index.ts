export { bincount, histogram } from './histogram.js';
export { interp } from './interp.js';
export { median, nanmedian, nanpercentile, nanquantile, percentile, quantile } from './quantile.js';
export { digitize, isin, searchsorted } from './search.js';
export { intersect1d, setdiff1d, union1d } from './sets.js';
export { argpartition, argsort, partition, sort } from './sort.js';
export { topK } from './top-k.js';
export { unique, uniqueAll, uniqueCounts, uniqueInverse, uniqueValues } from './unique.js';
