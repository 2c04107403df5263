// Every method and radix, and either side of each threshold, against the definition.

import * as nd from 'stridewise';
import { call, type DType, randomDense, randomInts, toNd } from '../support';

const { cos, sin, sqrt, floor, max, hypot, PI } = Math;

interface Kind {
  name: string;
  inverse: string;
  sign: number;
  real?: 'input' | 'output';
}

const KINDS: Kind[] = [
  { name: 'fft', inverse: 'ifft', sign: -1 },
  { name: 'ifft', inverse: 'fft', sign: 1 },
  { name: 'rfft', inverse: 'irfft', sign: -1, real: 'input' },
  { name: 'ihfft', inverse: 'hfft', sign: 1, real: 'input' },
  { name: 'irfft', inverse: 'rfft', sign: 1, real: 'output' },
  { name: 'hfft', inverse: 'ihfft', sign: -1, real: 'output' },
];

const PRECISIONS: { real: DType; complex: DType; epsilon: number }[] = [
  { real: 'float32', complex: 'complex64', epsilon: 2 ** -23 },
  { real: 'float64', complex: 'complex128', epsilon: 2 ** -52 },
];

const partsOf = (x: nd.NDArray): Float64Array => x.astype('complex128').toTypedArray();

/** The interleaved cosines and sines of the n-th roots of unity. */
function rootsOf(n: number): Float64Array {
  const roots = new Float64Array(2 * n);
  for (let index = 0; index < n; index++) {
    const angle = (2 * PI * (2 * index > n ? index - n : index)) / n;
    roots[2 * index] = cos(angle);
    roots[2 * index + 1] = sin(angle);
  }
  return roots;
}

/** The terms from `begin` to `end` of one output, summed pairwise to stay accurate. */
function sumTerms(
  x: Float64Array,
  roots: Float64Array,
  step: number,
  begin: number,
  end: number,
): [number, number] {
  const n = x.length / 2;
  if (end - begin > 32) {
    const middle = (begin + end) >> 1;
    const [low, high] = [
      sumTerms(x, roots, step, begin, middle),
      sumTerms(x, roots, step, middle, end),
    ];
    return [low[0] + high[0], low[1] + high[1]];
  }
  let re = 0;
  let im = 0;
  for (
    let j = begin, at = (begin * step) % n;
    j < end;
    j++, at += at + step < n ? step : step - n
  ) {
    re += x[2 * j] * roots[2 * at] - x[2 * j + 1] * roots[2 * at + 1];
    im += x[2 * j] * roots[2 * at + 1] + x[2 * j + 1] * roots[2 * at];
  }
  return [re, im];
}

function wholeSignal(kind: Kind, given: Float64Array, n: number): Float64Array {
  const x = new Float64Array(2 * n);
  x.set(given);
  for (let j = floor(n / 2) + 1; kind.real === 'output' && j < n; j++) {
    x[2 * j] = x[2 * (n - j)];
    x[2 * j + 1] = -x[2 * (n - j) + 1];
  }
  return x;
}

function rootMeanSquare(parts: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < parts.length; index++) sum += parts[index] * parts[index];
  return sqrt((2 * sum) / parts.length);
}

/**
 * A sample of the last signal's outputs must match the definition. The inverse must then restore
 * every signal, which a wrong value anywhere would prevent.
 */
function check(n: number, count: number, axis: number, kinds: Kind[] = KINDS): void {
  const roots = rootsOf(n);
  const options = { n, axis, norm: 'ortho' };
  const lastSignal = (x: nd.NDArray): nd.NDArray => (axis === 0 ? x.T : x).get(-1);
  for (const kind of kinds) {
    for (const { real, complex, epsilon } of PRECISIONS) {
      nd.scope(() => {
        const size = kind.real === 'output' ? floor(n / 2) + 1 : n;
        const shape = axis === 0 ? [size, count] : [count, size];
        const x = toNd(randomDense(kind.real === 'input' ? real : complex, shape, n));
        const y = call(`fft.${kind.name}`, x, options);
        const signal = wholeSignal(kind, partsOf(lastSignal(x)), n);
        const spectrum = partsOf(lastSignal(y));
        const bins = spectrum.length / 2;
        const typical = rootMeanSquare(signal);
        let error = 0;
        for (const bin of [0, bins - 1, bins >> 1, ...randomInts(4, bins, n)]) {
          const [re, im] = sumTerms(signal, roots, (n + kind.sign * bin) % n, 0, n);
          const imaginary = kind.real === 'output' ? 0 : im / sqrt(n);
          const miss = hypot(re / sqrt(n) - spectrum[2 * bin], imaginary - spectrum[2 * bin + 1]);
          error = max(error, miss / (typical + hypot(re, im) / sqrt(n)));
        }
        if (kind.real !== 'output') {
          const drift = nd.subtract(call(`fft.${kind.inverse}`, y, options), x);
          error = max(error, rootMeanSquare(partsOf(drift)) / rootMeanSquare(partsOf(x)));
        }
        if (!(error < 8 * epsilon)) {
          throw new Error(
            `${kind.name} of ${x.dtype}[${shape}] on axis ${axis} is off by ${error / epsilon} ε`,
          );
        }
      });
    }
  }
}

const upTo = (last: number): number[] => Array.from({ length: last }, (_, index) => index + 1);
const HALF_OF_KINDS = KINDS.filter((_, index) => index % 2 === 0);

test('every short length, in batches along either axis', () => {
  for (const n of upTo(140)) check(n, 17 + (n % 3), n % 4 < 2 ? 1 : 0);
});

test('every short length, alone', () => {
  for (const n of upTo(260)) check(n, 1, 1, n % 3 === 0 ? KINDS : HALF_OF_KINDS);
});

test('every count of signals up to two vectors', () => {
  for (const count of upTo(33)) {
    for (const axis of [0, 1]) check(200 + (count % 2), count, axis, HALF_OF_KINDS);
  }
});

test.each([1, 2, 3, 4, 16])('many signals of length %i', (n) => {
  for (const axis of [0, 1]) check(n, 1203, axis);
});

test('short signals whose batch has gaps are each transformed as in a packed one', () => {
  for (const count of [3, 13, 16, 45]) {
    const x = toNd(randomDense('float32', [7, 50, 12])).get(':', `:${count}`);
    for (const view of [x, x.get('::-1, ::-1, ::2')]) {
      for (const n of [4, 5, 16]) {
        const [spaced, packed] = [view, view.copy()].map((each) => nd.fft.rfft(each, { n }));
        expect(spaced.toTypedArray()).toEqual(packed.toTypedArray());
      }
    }
  }
});

test.each([2 ** 18, 2 ** 18 + 2 ** 10, 540_000])('one real signal of length %i', (n) => {
  check(n, 1, 1, [KINDS[2]]);
});

test.each([400, 512, 1009, 2310, 61 * 61, 4096, 4097, 8194])('batches of length %i', (n) => {
  check(n, 9, 1);
});

test.each([2 ** 16, 3 ** 9, 5 ** 6, 10007, 2 * 10007, 8 * 4099, 67 * 71, 16 * 1009])(
  'one signal of length %i',
  (n) => {
    check(n, 1, 1);
  },
);

test('long signals with gaps between their elements', () => {
  check(5000, 2, 0);
  check(5001, 2, 0);
  for (const n of [65536, 65610]) check(n, 5, 0, [KINDS[0]]);
});

test.each([1000, 1001, 1009])('one signal is cut or padded to %i', (n) => {
  for (const { name, real } of KINDS) {
    const x = toNd(randomDense(real === 'input' ? 'float64' : 'complex128', [1500]));
    const padded = nd.zerosLike(x);
    padded.set(':301', x.get(':301'));
    const [short, long] = [x.get(':301'), padded].map((each) => call(`fft.${name}`, each, { n }));
    expect(short.toTypedArray()).toEqual(long.toTypedArray());
  }
});
