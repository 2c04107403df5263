// Products. A float or complex one may have a second input of rank 0, which is its first factor.

import { kernel } from '../../runtime/kernel.js';
import { reduction } from './define.js';

export const PROD = reduction(kernel('prod'));
export const NANPROD = reduction(kernel('nanprod'));
