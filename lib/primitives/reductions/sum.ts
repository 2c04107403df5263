// Sums and counts.

import type { DTypeInfo } from '../../core/dtype.js';
import { widenHalf } from '../../core/promotion.js';
import { kernel } from '../../runtime/kernel.js';
import type { Combiner } from '../support/fusion.js';
import { reduction } from './define.js';

const SUM_KERNEL = kernel('sum');

/** A half type would round each chunk's sum. */
const combinerFor = (result: DTypeInfo): Combiner => ({
  kernel: SUM_KERNEL,
  dtype: widenHalf(result),
});

export const SUM = reduction(SUM_KERNEL, { combinerFor });
export const NANSUM = reduction(kernel('nansum'), { combinerFor });
export const COUNT_NONZERO = reduction(kernel('countNonzero'), { combinerFor });
export const COUNT_NOT_NAN = reduction(kernel('countNotNaN'), { combinerFor });
