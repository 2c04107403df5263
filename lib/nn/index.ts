export { gelu, relu, sigmoid } from '../ops/elementwise/activations.js';
export { tanh } from '../ops/elementwise/hyperbolic.js';
