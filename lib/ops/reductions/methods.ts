import { method } from '../method.js';
import * as ops from './index.js';

export const all = method(ops.all);
export const amax = method(ops.amax);
export const amin = method(ops.amin);
export const any = method(ops.any);
export const countNonzero = method(ops.countNonzero);
export const max = method(ops.max);
export const mean = method(ops.mean);
export const min = method(ops.min);
export const nanmax = method(ops.nanmax);
export const nanmean = method(ops.nanmean);
export const nanmin = method(ops.nanmin);
export const nanprod = method(ops.nanprod);
export const nansum = method(ops.nansum);
export const prod = method(ops.prod);
export const ptp = method(ops.ptp);
export const sum = method(ops.sum);
