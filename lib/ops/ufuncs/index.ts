export { accumulate } from './accumulate.js';
export { at } from './at.js';
export { outer } from './outer.js';
export { reduce } from './reduce.js';
export { reduceat } from './reduceat.js';
