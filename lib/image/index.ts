export { boxIou, nms } from './boxes.js';
export { colormap, rgbToGray } from './color.js';
export { filter, gaussianBlur, sobel } from './filters.js';
export { label } from './label.js';
export { dilate, erode, median } from './rank-filters.js';
export { resize } from './resize.js';
export { warpAffine } from './warp-affine.js';
