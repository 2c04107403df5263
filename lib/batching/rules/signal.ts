// Fourier transforms, convolutions and windows.

import type { FftAttributes } from '../../primitives/fft/transform.js';
import { forEach, type Rules, rule } from '../rule.js';

export const SIGNAL: Rules = {
  fft: rule<FftAttributes>((call) =>
    call.apply(call.inputs, {
      passes: call.attributes.passes.map((pass) => ({ ...pass, axis: pass.axis + 1 })),
    }),
  ),
  convolve: 'its kernel takes one pair of lists',
  ...forEach('cosineWindow triangularWindow', 'it has no inputs'),
};
