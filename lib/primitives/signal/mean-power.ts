import { realOf } from '../../core/promotion.js';
import type { View } from '../../core/view.js';
import { emit } from '../../runtime/emit.js';
import { kernel } from '../../runtime/kernel.js';
import { densify } from '../support/copy.js';
import { NO_OUT, primitive } from '../support/define.js';
import { mapRows } from '../support/panels.js';

/** How the segments of a signal become spectra. */
export interface SpectralAttributes {
  /** From the start of one segment to that of the next. */
  readonly step: number;
  /** The length of each transform. */
  readonly nfft: number;
  /** What is removed from each segment first. */
  readonly trend: 'none' | 'constant' | 'linear';
  /** Whether only the frequencies from 0 up are kept, which needs real signals. */
  readonly isOnesided: boolean;
}

const KERNEL = kernel<SpectralAttributes>('meanPower');

/**
 * The mean squared magnitude of the spectra of the segments along the last axis. It takes signals
 * in single or double precision, and a real window of that precision, as long as a segment.
 */
export const MEAN_POWER = primitive<SpectralAttributes>({
  name: 'meanPower',
  writesTo: NO_OUT,
  result: ([{ shape, dtype }], { nfft, isOnesided }) => ({
    shape: shape.with(-1, isOnesided ? Math.floor(nfft / 2) + 1 : nfft),
    dtype: realOf(dtype),
  }),
  lower(target, [signals, window], attributes) {
    const taper = densify(window);
    const write = (powers: View, rows: View): void =>
      emit(KERNEL, [powers], [rows, taper], attributes);
    mapRows(target, signals, [signals.rank - 1], write);
  },
});
