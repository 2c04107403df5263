/** Convolution, correlation and windows. */

import * as nd from 'stridewise';
import { grid } from '../cells.mjs';

/** @type {(taps: number) => (point: import('../cells.mjs').Point) => import('../cells.mjs').Job} */
const convolve =
  (taps) =>
  ({ size, dtype, layout }) => ({
    inputs: { a: { shape: [size], layout }, v: { shape: [taps] } },
    ours: ({ a, v }) => nd.convolve(a, v),
    numpy: taps > 500 && size > 1e4 ? 'scipy.signal.oaconvolve(a, v)' : 'np.convolve(a, v)',
    numpySetup: 'import scipy.signal',
    torch:
      dtype === 'float32' && taps < 500 && size <= 1e6
        ? `torch.conv1d(a[None], v.flip(0)[None, None], padding=${taps - 1})[0]`
        : undefined,
  });

export default [
  ...[3, 31, 200, 2000].flatMap((taps) =>
    grid(`convolve, ${taps} taps`, { sizes: [1, 100, 1e4, 1e6] }, convolve(taps)),
  ),
  ...[3, 200].flatMap((taps) => [
    ...grid(
      `convolve, ${taps} taps`,
      { dtypes: ['uint8', 'int64', 'float64', 'complex64'], sizes: [100, 1e5] },
      convolve(taps),
    ),
    ...grid(`convolve, ${taps} taps`, { layouts: ['stepped'], sizes: [1e5] }, convolve(taps)),
  ]),
  ...grid('convolve, 3 taps', { sizes: [1e7, 1e8] }, convolve(3)),
  .../** @type {const} */ (['valid', 'full']).flatMap((mode) =>
    grid(
      `correlate equal lengths, ${mode}`,
      { dtypes: ['float32', 'float64'], sizes: [10, 200, 1e4, 1e6] },
      ({ size }) => ({
        inputs: { a: { shape: [size] }, v: { shape: [size] } },
        ours: ({ a, v }) => nd.correlate(a, v, { mode }),
        numpy: `${mode === 'full' && size > 1e3 ? 'scipy.signal' : 'np'}.correlate(a, v, '${mode}')`,
        tolerance: 1e-3,
      }),
    ),
  ),
  ...[nd.hanning, nd.blackman, nd.bartlett].flatMap((window) =>
    grid(window.name, { dtypes: ['float64'], sizes: [1, 400, 1e4, 1e6] }, ({ size }) => ({
      inputs: {},
      ours: () => window(size),
      numpy: `np.${window.name}(${size})`,
      torch: `torch.${window.name.replace('hanning', 'hann')}_window(${size}, False, dtype=torch.float64)`,
    })),
  ),
];
