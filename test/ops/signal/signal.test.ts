import * as nd from 'stridewise';
import { expectArray, randomDense, randomInts, replayFamily, toDense, toNd } from '../../support';

replayFamily('signal_processing');

const MODES = ['full', 'same', 'valid'] as const;

const wholes = (count: number, seed: number): Int32Array =>
  randomInts(count, 61, seed).map((value) => value - 30);

function fullConvolution(a: Int32Array, v: Int32Array): Int32Array {
  const sums = new Int32Array(a.length + v.length - 1);
  for (let i = 0; i < a.length; i++) {
    for (let j = 0; j < v.length; j++) sums[i + j] += a[i] * v[j];
  }
  return sums;
}

// Either side of a tile, of a run of taps, of the change to dot products for few outputs, and of
// that to FFT in short and long frames.
test.each([
  [63, 2],
  [64, 1],
  [66, 3],
  [67, 3],
  [129, 70],
  [63, 63],
  [126, 64],
  [127, 64],
  [4200, 4190],
  [300, 300],
  [400, 400],
  [40, 5000],
  [30000, 3],
  [20000, 255],
  [20000, 270],
  [3000, 513],
  [15000, 2100],
])('whole numbers convolve exactly at lengths %i and %i', (n, m) => {
  const [a, v] = [wholes(n, 1), wholes(m, 2)];
  const full = fullConvolution(a, v);
  const [shorter, longer] = [Math.min(n, m), Math.max(n, m)];
  const middle = (shorter - 1) >> 1;
  const sums = {
    full,
    same: full.subarray(middle, middle + longer),
    valid: full.subarray(shorter - 1, longer),
  };
  for (const dtype of ['int32', 'int64', 'float32', 'float64', 'complex128'] as const) {
    for (const mode of MODES) {
      const result = nd.convolve(nd.astype(a, dtype), nd.astype(v, dtype), { mode });
      expectArray(result, toDense(nd.astype(sums[mode], dtype)), {
        context: `${dtype} ${mode}`,
        anyZero: true,
      });
    }
  }
});

test.each([
  ['float32', 1],
  ['float64', 1e-8],
  ['complex128', 1e-8],
] as const)('the FFT agrees with the direct method in %s', (dtype, atol) => {
  const a = toNd(randomDense(dtype, [18000], 1)).get('::-2');
  const v = toNd(randomDense(dtype, [700], 2));
  for (const mode of MODES) {
    const direct = toDense(nd.correlate(a, v, { mode, method: 'direct' }));
    expectArray(nd.correlate(a, v, { mode }), direct, { atol });
  }
});

test.each([Number.NaN, Number.POSITIVE_INFINITY, 1e300])(
  '%d reaches only the outputs that use it',
  (value) => {
    const a = nd.ones(5000);
    a.set(4000, value);
    const result = nd.convolve(a, nd.ones(800), { mode: 'valid' });
    expect([result.item(3200), result.item(3201), result.item(4001)]).toEqual([800, value, 800]);
  },
);

test.each(['float32', 'float64'] as const)('an infinite %s tap meets no padding', (dtype) => {
  const result = nd.convolve(nd.ones(100, { dtype }), nd.array([1, Infinity, 2], { dtype }));
  expect(result.toArray()).toEqual([1, ...Array(100).fill(Infinity), 2]);
});

test.each([511, 512, 513, 9001])('a window of %i follows its formula, and is symmetric', (n) => {
  const angles = Array.from({ length: n }, (_, i) => (2 * Math.PI * i) / (n - 1));
  const heights = angles.map((angle) => 0.42 - 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle));
  expectArray(nd.blackman(n), toDense(nd.array(heights)), { atol: 1e-15 });
  const window = nd.hanning(n);
  expectArray(window.get('::-1'), toDense(window));
  expect(window.item(0)).toBe(0);
});

test('subnormal taps keep their digits', () => {
  const result = nd.convolve(nd.full(5000, 2 ** 300), nd.full(800, 1e-320), { mode: 'valid' });
  expect(result.item(100)).toBe(800 * 2 ** 300 * 1e-320);
});

test('the direct method keeps tiny outputs accurate', () => {
  const decay = nd.power(0.9, nd.arange(2000));
  const result = nd.convolve(decay, decay, { method: 'direct' });
  expect(result.item(1999) / (2000 * 0.9 ** 1999)).toBeCloseTo(1, 12);
});

test('a long float32 sum does not drift', () => {
  const tenths = nd.full(2 ** 22, 0.1, { dtype: 'float32' });
  expect(nd.correlate(tenths, tenths).item() / 2 ** 22 / 0.01).toBeCloseTo(1, 5);
});
