export { curveFit } from './curve-fit.js';
export { minimize } from './minimize.js';
