// Products. A float or complex one may have a second input of rank 0, which is its first factor.

import { isInexact } from '../../core/dtype.js';
import { kernel } from '../../runtime/kernel.js';
import { reduction } from './define.js';

const PROD_KERNEL = kernel('prod');

export const PROD = reduction(PROD_KERNEL, {
  // A chunk's product of floats could overflow where the whole does not.
  combinerFor: (dtype) => (isInexact(dtype) ? undefined : { kernel: PROD_KERNEL, dtype }),
});

export const NANPROD = reduction(kernel('nanprod'));
