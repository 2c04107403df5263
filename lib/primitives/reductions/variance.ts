import { kernel } from '../../runtime/kernel.js';
import { type ReductionAttributes, reduction } from './define.js';

/** The divisor is the count less `ddof`. With `takesRoot`, it is the standard deviation. */
type Spread = { ddof: number; takesRoot: boolean };

export type SpreadAttributes = ReductionAttributes & Spread;

export const VAR = reduction(kernel<Spread>('var'));
export const NANVAR = reduction(kernel<Spread>('nanvar'));
