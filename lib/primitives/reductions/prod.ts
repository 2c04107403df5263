// Products. A float or complex one may have a second input of rank 0, which is its first factor.

import { kernel } from '../../runtime/kernel.js';
import { reduction } from './define.js';

// A product that leaves float64's range is done again in another order, along with its neighbours.
const RULES = { splitsByRows: false };

export const PROD = reduction(kernel('prod'), RULES);
export const NANPROD = reduction(kernel('nanprod'), RULES);
