export type { Gradient } from './arguments.js';
export { customGrad, stopGradient } from './custom.js';
export { grad, valueAndGrad } from './grad.js';
export { hessian, jacobian } from './jacobian.js';
export { vjp } from './vjp.js';
