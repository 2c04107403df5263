// The smallest and largest elements, and whether any or all are not zero.

import { kernel } from '../../runtime/kernel.js';
import type { Apply } from '../support/primitive.js';
import { type ReductionAttributes, reduction } from './define.js';

/** The extreme of the chunks' extremes is that of the whole. */
function extreme(name: string): Apply<ReductionAttributes> {
  const fold = kernel(name);
  return reduction(fold, { combinerFor: (dtype) => ({ kernel: fold, dtype }) });
}

export const MIN = extreme('min');
export const MAX = extreme('max');
export const NANMIN = extreme('nanmin');
export const NANMAX = extreme('nanmax');
export const ANY = extreme('any');
export const ALL = extreme('all');
