// Fourier transforms, convolutions, windows, segments and peaks.

import type { FftAttributes } from '../../primitives/fft/transform.js';
import { forEach, ON_LAST_AXES, type Rules, rule } from '../rule.js';

export const SIGNAL: Rules = {
  fft: rule<FftAttributes>((call) =>
    call.apply(call.inputs, {
      passes: call.attributes.passes.map((pass) => ({ ...pass, axis: pass.axis + 1 })),
    }),
  ),
  ...forEach('segments overlapAdd meanPower', ON_LAST_AXES),
  convolve: 'its kernel takes one pair of lists',
  ...forEach('cosineWindow triangularWindow', 'it has no inputs'),
  ...forEach(
    'markPlateaus spanPlateaus thinPeaks peakBases peakCrossings',
    'only findPeaks calls it, and the sizes of its results depend on values',
  ),
};
