export { cdist } from './cdist.js';
export { dequantize, quantize } from './quantize.js';
/** Arithmetic, comparisons and matrix products directly on int8 and uint8 operands, in one pass. */
export * as quantized from './quantized.js';
export { logSoftmax, logsumexp, softmax } from './softmax.js';
export { standardize } from './standardize.js';
