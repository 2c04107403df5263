// Quantized arrays. Their values are integers, so only scales and zero points have derivatives.

import type { NDArray } from '../../core/ndarray.js';
import { CONSTANT, forEach, type Rules, rule, ZERO } from '../rule.js';
import { elementwiseRule } from './elementwise.js';
import { AS_IT_IS } from './views.js';

const dequantized = ([values, scale, zero]: readonly NDArray[]): NDArray =>
  values.astype(scale.dtype).subtract(zero).multiply(scale);

export const MODELS: Rules = {
  ...forEach('checkScales checkZeroPoints', AS_IT_IS),
  dequantize: elementwiseRule('inputs', (g, [values, scale, zero]) => [
    ZERO,
    () => g.multiply(values.subtract(zero)),
    () => g.multiply(scale).negative(),
  ]),
  quantizedMatmul: rule('inputs', ({ through }) =>
    through((...inputs) => dequantized(inputs).matmul(dequantized(inputs.slice(3)))),
  ),
  ...forEach(
    'quantize quantized.add quantized.subtract quantized.multiply packbits unpackbits',
    CONSTANT,
  ),
  ...forEach('quantized.equal quantized.notEqual quantized.less quantized.lessEqual', CONSTANT),
};
