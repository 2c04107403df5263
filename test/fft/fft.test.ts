import * as nd from 'stridewise';
import {
  expectArray,
  expectCode,
  expectResult,
  expectSameWhenRecorded,
  onEachTeam,
  randomDense,
  replayFamily,
  toDense,
  toNd,
} from '../support';

replayFamily('fft');

test('an empty signal is padded with zeros', () => {
  for (const n of [3, 4, 1000]) {
    expectArray(nd.fft.irfft([], { n }), toDense(nd.zeros(n)));
    expectArray(nd.fft.fft([], { n }), toDense(nd.zeros(n, { dtype: 'complex128' })), {
      anyZero: true,
    });
  }
});

test.each([[[30, 20]], [[5000]], [[1009]], [[9, 5000]]])(
  'out may be the input, of shape %j',
  (shape) => {
    const x = toNd(randomDense('complex64', shape));
    const expected = toDense(nd.fft.fftn(x));
    expectArray(nd.fft.fftn(x, { out: x }), expected);
  },
);

test('out may overlap the input', () => {
  const x = toNd(randomDense('complex128', [21, 16]));
  const expected = toDense(nd.fft.fft2(x.get(':-1')));
  expectArray(nd.fft.fft2(x.get(':-1'), { out: x.get('1:') }), expected);
});

test('a NaN stays in its own signal', () => {
  const frames = toNd(randomDense('float32', [19, 45]));
  const expected = toDense(nd.fft.rfft(frames).get('::2'));
  frames.set('1::2', 3, Number.NaN);
  const spectra = nd.fft.rfft(frames);
  expectArray(spectra.get('::2'), expected);
  expect(spectra.item(1, 7).re).toBeNaN();
});

test.each([12, 45, 67, 1000, 1001, 2018])(
  '%i real samples give an exactly Hermitian spectrum',
  (n) => {
    const spectrum = nd.fft.fft(toNd(randomDense('float64', [n])));
    expectArray(spectrum.get('::-1').roll(1).conj(), toDense(spectrum), { anyZero: true });
  },
);

test.each([[[1500, 400]], [[2 ** 17]], [[50021]], [[9, 10000]]])(
  'threads do not change the result for %j',
  (shape) => {
    const x = toNd(randomDense('float32', shape));
    const [alone, ...others] = onEachTeam(() => nd.fft.rfftn(x));
    for (const each of others) expectArray(each, toDense(alone));
  },
);

test('a plan that was dropped from the cache is made again', () => {
  const x = toNd(randomDense('complex64', [211]));
  const expected = toDense(nd.fft.fft(x));
  for (let n = 1; n < 100; n++) nd.fft.fft(x, { n });
  expectArray(nd.fft.fft(x), expected);
});

test('a length beyond memory is refused', () => {
  expectCode(() => nd.fft.fft([1], { n: 2 ** 50 }), 'ERR_ND_TOO_LARGE');
});

test('every op gives the same result when it is recorded', async () => {
  const pipeline = (x: nd.NDArray): nd.NDArray[] => {
    const spectrum = nd.fft.rfft2(x.multiply(nd.hanning(30)), { s: [8, 32] });
    const row = nd.fft.fftshift(nd.fft.ifftn(spectrum.multiply(2))).get(1);
    return [
      nd.fft.irfft2(spectrum).add(nd.fft.fftfreq(32)),
      nd.correlate(row, row.add(1), { mode: 'full' }).multiply(3),
      nd.convolve(x.get(0), nd.bartlett(5)),
    ];
  };
  await expectSameWhenRecorded(pipeline, (seed) => [toNd(randomDense('float32', [6, 30], seed))]);
});

test('transforms on several threads share the plan cache', async () => {
  const x = toNd(randomDense('complex128', [300]));
  const sweep = (first: number): nd.NDArray[] =>
    Array.from({ length: 80 }, (_, step) => nd.fft.fft(x, { n: first + step }));
  const firsts = [100, 130, 160, 100];
  const pending = Promise.all(firsts.map((first) => nd.offload(() => sweep(first))));
  const expected = firsts.map((first) => sweep(first).map(toDense));
  expectResult(await pending, expected);
});
