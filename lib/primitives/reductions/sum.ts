// Sums and counts.

import { kernel } from '../../runtime/kernel.js';
import { reduction } from './define.js';

export const SUM = reduction(kernel('sum'));
export const NANSUM = reduction(kernel('nansum'));
export const COUNT_NONZERO = reduction(kernel('countNonzero'));
export const COUNT_NOT_NAN = reduction(kernel('countNotNaN'));
