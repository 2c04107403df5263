import { method } from '../method.js';
import * as reorderOps from './reorder.js';
import * as triangleOps from './triangles.js';

export const diag = method(triangleOps.diag);
export const diagflat = method(triangleOps.diagflat);
export const flip = method(reorderOps.flip);
export const fliplr = method(reorderOps.fliplr);
export const flipud = method(reorderOps.flipud);
export const moveaxis = method(reorderOps.moveaxis);
export const rot90 = method(reorderOps.rot90);
export const swapaxes = method(reorderOps.swapaxes);
export const tril = method(triangleOps.tril);
export const triu = method(triangleOps.triu);
