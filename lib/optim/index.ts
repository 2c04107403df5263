export { adam, adamw } from './adam.js';
export type { Optimizer } from './optimizer.js';
export { sgd } from './sgd.js';
