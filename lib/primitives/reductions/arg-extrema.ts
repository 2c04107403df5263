// Where the extremes are. An index over several axes counts in their C order.

import { kernel } from '../../runtime/kernel.js';
import { NO_OUT } from '../support/define.js';
import { reduction } from './define.js';

const picksInCOrder = (): boolean => true;

export const ARGMIN = reduction(kernel('argmin'), { picksInCOrder });
export const ARGMAX = reduction(kernel('argmax'), { picksInCOrder });

// These fail midway if they meet only NaNs.
const MAY_FAIL = { picksInCOrder, splitsByRows: false, writesTo: NO_OUT };
export const NANARGMIN = reduction(kernel('nanargmin'), MAY_FAIL);
export const NANARGMAX = reduction(kernel('nanargmax'), MAY_FAIL);
