export { corrcoef, cov } from './covariance.js';
export { cross } from './cross.js';
export { dot, inner, tensordot, vdot, vecdot } from './dot.js';
export { einsum } from './einsum.js';
export { matmul } from './matmul.js';
export { matvec, vecmat } from './matvec.js';
export { kron, outer } from './outer.js';
