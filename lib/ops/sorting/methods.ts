import { method } from '../support/method.js';
import * as quantileOps from './quantile.js';
import * as searchOps from './search.js';
import * as sortOps from './sort.js';
import * as topKOps from './top-k.js';

export const argpartition = method(sortOps.argpartition);
export const argsort = method(sortOps.argsort);
export const median = method(quantileOps.median);
export const nanmedian = method(quantileOps.nanmedian);
export const nanpercentile = method(quantileOps.nanpercentile);
export const nanquantile = method(quantileOps.nanquantile);
export const partition = method(sortOps.partition);
export const percentile = method(quantileOps.percentile);
export const quantile = method(quantileOps.quantile);
export const searchsorted = method(searchOps.searchsorted);
export const sort = method(sortOps.sort);
export const sortComplex = method(sortOps.sortComplex);
export const topK = method(topKOps.topK);
