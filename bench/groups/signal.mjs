/**
 * Filters, spectra, resampling, derivatives of samples and histograms. Where a peer gives a small
 * strided view, it is copied, since results must be C-ordered.
 */

import * as nd from 'stridewise';

/** @typedef {import('../harness/groups.mjs').Workload} Workload */
/** @typedef {{ shape: number[], dtype: 'float32' | 'float64' }} Samples */

const { signal } = nd;
const IMPORT = 'import scipy.signal';

/** @type {(...shape: number[]) => Samples} */
const float64 = (...shape) => ({ shape, dtype: 'float64' });
/** @type {(...shape: number[]) => Samples} */
const float32 = (...shape) => ({ shape, dtype: 'float32' });
/** @type {(x: Samples) => number} */
const toleranceFor = ({ dtype }) => (dtype === 'float64' ? 1e-11 : 1e-4);

/**
 * A low-pass filter of order 8. Its sections have the signal's dtype, which the result then keeps.
 *
 * @type {(name: string, x: Samples) => Workload}
 */
const sosfilt = (name, x) => ({
  name,
  inputs: { x },
  setup: () => signal.butter(8, 0.2).astype(x.dtype),
  ours: ({ x }, sos) => signal.sosfilt(sos, x),
  pythonSetup: {
    numpy: `${IMPORT}\nsos = scipy.signal.butter(8, 0.2, output='sos').astype(x.dtype)`,
  },
  numpy: 'scipy.signal.sosfilt(sos, x)',
  tolerance: toleranceFor(x),
});

/** @type {(name: string, x: Samples, nperseg: number) => Workload} */
const welch = (name, x, nperseg) => ({
  name,
  inputs: { x },
  ours: ({ x }) => signal.welch(x, { nperseg }).power,
  pythonSetup: { numpy: IMPORT },
  numpy: `scipy.signal.welch(x, nperseg=${nperseg})[1].copy()`,
  tolerance: toleranceFor(x),
});

/** @type {(name: string, x: Samples, up: number, down: number) => Workload} */
const resample = (name, x, up, down) => ({
  name,
  inputs: { x },
  ours: ({ x }) => signal.resamplePoly(x, up, down),
  pythonSetup: { numpy: IMPORT },
  numpy: `scipy.signal.resample_poly(x, ${up}, ${down})`,
  tolerance: toleranceFor(x),
});

/** @type {import('../harness/groups.mjs').Group} */
export default {
  title: 'Filters, spectra and histograms',
  order: 14,
  goal: { mean: 2.5, worst: 1 },
  peers: ['numpy'],
  peerNames: { numpy: 'SciPy or NumPy' },
  workloads(pick) {
    const long = pick(2_000_000, 1_777_771);
    const [channels, length] = pick([64, 50_000], [61, 47_111]);
    const bins = pick(100, 117);
    return [
      sosfilt('sosfilt, 1 channel', float64(long)),
      sosfilt(`sosfilt, ${channels} channels`, float64(channels, length)),
      welch('welch', float64(long), pick(1024, 1000)),
      resample('resamplePoly, 44.1 to 48 kHz', float32(long), 160, 147),
      resample('resamplePoly, a third', float64(long), 1, 3),
      {
        name: 'gradient',
        inputs: { x: float64(...pick([1500, 1500], [1411, 1567])) },
        ours: ({ x }) => nd.gradient(x),
        numpy: 'np.gradient(x)',
        tolerance: 1e-15,
      },
      {
        name: 'histogram2d',
        inputs: { x: float64(long), y: float64(long) },
        ours: ({ x, y }) => nd.histogram2d(x, y, { bins }).hist,
        numpy: `np.histogram2d(x, y, bins=${bins})[0].copy()`,
      },
    ];
  },
};
