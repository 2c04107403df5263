export { gelu, relu, sigmoid } from '../ops/elementwise/activations.js';
export { tanh } from '../ops/elementwise/hyperbolic.js';
export * from './activations.js';
