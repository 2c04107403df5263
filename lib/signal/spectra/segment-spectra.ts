// The spectra of a signal's segments, from ordinary ops.

import { type NDArray, viewOf } from '../../core/ndarray.js';
import { fft, rfft } from '../../fft/transforms.js';
import { wrap } from '../../memory/scope.js';
import type { SpectralAttributes } from '../../primitives/signal/mean-power.js';
import { SEGMENTS } from '../../primitives/signal/segments.js';
import { movedAxis } from '../../primitives/support/views.js';
import { withoutTrend } from './detrend.js';

/** The segments take the place of time, on the last axis, and the frequencies are put in at `axis`. */
export function segmentSpectra(
  signals: NDArray,
  taper: NDArray,
  { step, nfft, trend, isOnesided }: SpectralAttributes,
  axis: number,
): NDArray {
  const last = signals.ndim;
  const segments = wrap(SEGMENTS(viewOf(signals), { size: taper.size, step }));
  const level = trend === 'none' ? segments : withoutTrend(segments, last, trend);
  const moved = wrap(movedAxis(viewOf(level.multiply(taper)), last, axis));
  return (isOnesided ? rfft : fft)(moved, { n: nfft, axis });
}

/** The squared magnitudes, with the segments on the second last axis and the frequencies on the last. */
export function segmentPowers(signals: NDArray, taper: NDArray, how: SpectralAttributes): NDArray {
  const spectra = segmentSpectra(signals, taper, how, signals.ndim);
  return spectra.real().square().add(spectra.imag().square());
}
