// The smallest and largest elements, and whether any or all are not zero.

import { kernel } from '../../runtime/kernel.js';
import type { Apply } from '../support/primitive.js';
import { type ReductionAttributes, reduction } from './define.js';

function extreme(name: string): Apply<ReductionAttributes> {
  return reduction(kernel(name), { picksInCOrder: ({ kind }) => kind === 'complex' });
}

export const MIN = extreme('min');
export const MAX = extreme('max');
export const NANMIN = extreme('nanmin');
export const NANMAX = extreme('nanmax');
export const ANY = reduction(kernel('any'));
export const ALL = reduction(kernel('all'));
