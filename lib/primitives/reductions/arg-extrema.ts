// Where the extremes are. An index over several axes counts in their C order.

import { kernel } from '../../runtime/kernel.js';
import { NO_OUT } from '../support/define.js';
import { reduction } from './define.js';

export const ARGMIN = reduction(kernel('argmin'));
export const ARGMAX = reduction(kernel('argmax'));

// These fail midway if they meet only NaNs.
export const NANARGMIN = reduction(kernel('nanargmin'), { writesTo: NO_OUT });
export const NANARGMAX = reduction(kernel('nanargmax'), { writesTo: NO_OUT });
