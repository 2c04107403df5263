import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { method } from '../support/method.js';
import * as coordinateOps from './coordinates.js';
import * as nonzeroOps from './nonzero.js';
import * as oneHotOps from './one-hot.js';
import * as scatterOps from './scatter.js';
import * as segmentOps from './segments.js';
import * as selectOps from './select.js';
import * as takeOps from './take.js';

export const argwhere = method(nonzeroOps.argwhere);
export const choose = method(selectOps.choose);
/** As in NumPy, the function takes the condition first. */
export const compress = method(
  <X extends ArrayLike, O extends DType = DTypeOf<X>>(
    x: X,
    condition: ArrayLike,
    ...options: [options?: nonzeroOps.CompressOptions<O>]
  ): NDArray<NoInfer<O>> => nonzeroOps.compress<X, O>(condition, x, ...options),
);
export const flatnonzero = method(nonzeroOps.flatnonzero);
export const gatherNd = method(coordinateOps.gatherNd);
export const nonzero = method(nonzeroOps.nonzero);
export const oneHot = method(oneHotOps.oneHot);
export const scatter = method(scatterOps.scatter);
export const segmentMax = method(segmentOps.segmentMax);
export const segmentMean = method(segmentOps.segmentMean);
export const segmentMin = method(segmentOps.segmentMin);
export const segmentProd = method(segmentOps.segmentProd);
export const segmentSum = method(segmentOps.segmentSum);
export const take = method(takeOps.take);
export const takeAlongAxis = method(takeOps.takeAlongAxis);
