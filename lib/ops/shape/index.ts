export { ascontiguousarray, atleast1d, atleast2d, atleast3d } from './at-least.js';
export { append, columnStack, concat, concatenate, dstack, hstack, stack, vstack } from './join.js';
export { flip, fliplr, flipud, moveaxis, rot90, swapaxes } from './reorder.js';
export { diag, diagflat, tri, tril, triu } from './triangles.js';
