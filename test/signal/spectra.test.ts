import * as nd from 'stridewise';
import { expectArray, onEachTeam, replayFamily, toDense } from '../support';

replayFamily('spectra');

const noise = (shape: number[]) => nd.random.defaultRng(1).standardNormal(shape);

test.each([
  ['float64', 1e-12],
  ['float32', 1e-5],
] as const)('the density of long %s signals adds up to their mean square', (dtype, rtol) => {
  const x = noise([2 ** 16, 3]).astype(dtype);
  const options = { fs: 8, window: 'boxcar', noverlap: 0, detrend: false, axis: 0 } as const;
  const { power } = nd.signal.welch(x, options);
  expectArray(power.sum(0).multiply(8 / 256), toDense(x.square().mean(0)), { rtol });
});

// Signals that share a task, that have one each, and that are cut into pieces; with segments that are
// transformed many at a time, and one by one.
test.each([
  [700, 40, 16],
  [70, 3000, 64],
  [3, 30_000, 100],
  [1, 100_000, 8192],
  [2, 100_000, 8200],
])('welch of %i signals of %i averages their stft with segments of %i', (count, size, nperseg) => {
  const parts = noise([count, 2 * size]);
  for (const x of [parts.get(':', '::2'), parts.view('complex128')]) {
    const options = { nperseg, detrend: 'linear', returnOnesided: false } as const;
    const whole = { ...options, scaling: 'psd', boundary: null, padded: false } as const;
    const expected = nd.signal.stft(x, whole).values.abs().square().mean(-1);
    nd.testing.assertAllclose(nd.signal.welch(x, options).power, expected, { rtol: 1e-11 });
  }
});

test('the number of threads does not change a spectrum', () => {
  const x = noise([200_000]);
  const [alone, ...shared] = onEachTeam(() => nd.signal.welch(x).power);
  for (const power of shared) expectArray(power, toDense(alone));
});

test.each([2 ** 17, 2 ** 17 + 1, 2 ** 17 + 2])('the median of %i segments is unbiased', (count) => {
  let bias = 0;
  for (let term = count - 1 + (count % 2); term > 0; term--) bias += (term % 2 ? 1 : -1) / term;
  const options = { nperseg: 1, detrend: false, average: 'median' } as const;
  expect(nd.signal.welch(nd.ones(count), options).power.item()).toBeCloseTo(1 / bias, 12);
});

test.each([
  [256, 128],
  [255, 200],
  [64, 63],
  [4096, 4000],
])('istft undoes stft with segments of %i that share %i', (nperseg, noverlap) => {
  const x = noise([2, 5000]);
  const { values } = nd.signal.stft(x, { nperseg, noverlap });
  const restored = nd.signal.istft(values, { nperseg, noverlap }).values;
  expectArray(restored.get(':', ':5000'), toDense(x), { atol: 1e-13 });
});

test.each([1e-30, 1e-6, 1e30])('istft undoes stft with a window scaled by %d', (scale) => {
  const x = noise([40]).astype('float32');
  const window = nd.hamming(8).multiply(scale);
  const { values } = nd.signal.stft(x, { window });
  expectArray(nd.signal.istft(values, { window }).values, toDense(x), { atol: 1e-5 });
});

test('the gradient of a spectrum takes memory only for its segments', () => {
  const x = noise([2 ** 18]);
  const options = { nperseg: 2 ** 16, window: 'boxcar', noverlap: 0, detrend: false } as const;
  const total = (y: nd.NDArray) => nd.signal.welch(y, options).power.sum();
  expectArray(nd.grad(total)(x), toDense(x.divide(2)), { atol: 1e-12 });
});
