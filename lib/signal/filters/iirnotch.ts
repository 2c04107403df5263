import { fail } from '../../core/errors.js';
import { array } from '../../ops/creation/from-values.js';
import { readOptions, toPositive } from '../../ops/support/arguments.js';
import { op } from '../../runtime/op.js';
import type { TransferFunction } from './butter.js';
import { type SampleRateOptions, toFraction } from './frequencies.js';

const { PI } = Math;

/**
 * A second-order filter that removes the frequency `w0`, such as mains hum. Between its -3 dB points,
 * the notch is `w0 / Q` wide.
 * @example const { b, a } = nd.signal.iirnotch(50, 30, { fs: 1000 });
 * nd.signal.freqz(b, a, { worN: [0, 50], fs: 1000 }).response.abs().round(9) // => [1, 0]
 */
export const iirnotch = op(
  'signal.iirnotch',
  (w0: number, Q: number, options?: SampleRateOptions): TransferFunction => {
    const centre = toFraction(w0, 'w0', readOptions(options, ['fs']).fs);
    const quality = toPositive(Q, 'Q');
    if (quality <= centre) {
      const limit = `Q must be above ${centre}, or the notch is wider than the Nyquist frequency`;
      fail('ERR_ND_VALUE', `${limit}, got ${quality}`);
    }
    const gain = 1 / (1 + Math.tan((PI * centre) / quality / 2));
    const middle = -2 * gain * Math.cos(PI * centre);
    return { b: array([gain, middle, gain]), a: array([1, middle, 2 * gain - 1]) };
  },
);
