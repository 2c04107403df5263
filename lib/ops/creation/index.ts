export {
  empty,
  emptyLike,
  full,
  fullLike,
  ones,
  onesLike,
  zeros,
  zerosLike,
} from './filled.js';
export { array, asarray, astype, copy, frombuffer } from './from-values.js';
export { fromfunction, indices, mgrid, ogrid } from './grids.js';
export { geomspace, logspace } from './log-ranges.js';
export { meshgrid } from './meshgrid.js';
export { arange, linspace } from './ranges.js';
