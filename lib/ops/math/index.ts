export * from './basic.js';
export * from './classify.js';
export * from './clip.js';
export * from './complex.js';
export * from './exp-log.js';
export * from './hyperbolic.js';
export * from './rounding.js';
