export {
  type BinaryOpName,
  broadcastAlong,
  type TensorsAlongDimension,
  tensorAlongDimension,
  tensorsAlongDimension,
} from './along-dimension.js';
export { applyAlongAxis } from './apply-along-axis.js';
export { ascontiguousarray, asfortranarray, atleast1d, atleast2d, atleast3d } from './at-least.js';
export { expandDims, matrixTranspose, permuteDims, squeeze, transpose } from './axes.js';
export { block } from './block.js';
export { broadcastArrays, broadcastShapes, broadcastTo } from './broadcast.js';
export {
  diagonal,
  eye,
  identity,
  matrixBandPart,
  matrixDiag,
  matrixDiagPart,
  matrixSetDiag,
} from './diagonal.js';
export { fillDiagonal } from './fill-diagonal.js';
export { delete, insert } from './insert-delete.js';
export { append, columnStack, concat, concatenate, dstack, hstack, stack, vstack } from './join.js';
export { pad } from './pad.js';
export { flip, fliplr, flipud, moveaxis, rollaxis, rot90, swapaxes } from './reorder.js';
export { repeat } from './repeat.js';
export { flatten, ravel, reshape } from './reshape.js';
export { resize } from './resize.js';
export { roll } from './roll.js';
export { slidingWindowView } from './sliding-window.js';
export { arraySplit, dsplit, hsplit, split, unstack, vsplit } from './split.js';
export { tile } from './tile.js';
export {
  diagIndices,
  diagIndicesFrom,
  maskIndices,
  trilIndices,
  trilIndicesFrom,
  triuIndices,
  triuIndicesFrom,
} from './triangle-indices.js';
export { diag, diagflat, tri, tril, triu } from './triangles.js';
export { trimZeros } from './trim-zeros.js';
