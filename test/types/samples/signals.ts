import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const singles: nd.NDArray<'float32'>;
declare const shorts: nd.NDArray<'int16'>;
declare const wide: nd.NDArray<'complex128'>;

typeOf(nd.fft.rfft(singles, { n: 512 })).is<nd.NDArray<'complex64'>>();
typeOf(nd.fft.irfft2(nd.fft.rfft2(singles))).is<nd.NDArray<'float32'>>();
typeOf(nd.fft.fftn(shorts, { axes: [0] })).is<nd.NDArray<'complex128'>>();
typeOf(nd.fft.hfft([1, 2])).is<nd.NDArray<'float64'>>();
typeOf(nd.fft.fft(singles, { out: wide })).is<nd.NDArray<'complex128'>>();
typeOf(nd.fft.fftshift(shorts)).is<nd.NDArray<'int16'>>();
typeOf(nd.fft.fftfreq(8)).is<nd.NDArray<'float64'>>();
typeOf(nd.fft.rfftfreq(8, { dtype: 'float32' })).is<nd.NDArray<'float32'>>();
typeOf(nd.convolve(shorts, singles, { mode: 'same' })).is<nd.NDArray<'float32'>>();
typeOf(nd.correlate(singles, nd.hanning(5))).is<nd.NDArray<'float64'>>();

const rng: nd.random.Generator = nd.random.defaultRng([1, 2n]);
typeOf(rng.random()).is<nd.NDArray<'float64'>>();
typeOf(rng.random([2, 3], { dtype: 'float32' })).is<nd.NDArray<'float32'>>();
typeOf(rng.standardNormal({ out: singles })).is<nd.NDArray<'float32'>>();
typeOf(rng.integers(0, 10, 3)).is<nd.NDArray<'int64'>>();
typeOf(rng.integers(0, 10, { dtype: 'uint8' })).is<nd.NDArray<'uint8'>>();
typeOf(rng.normal(singles, 1)).is<nd.NDArray<'float64'>>();
typeOf(rng.permutation(5)).is<nd.NDArray<'int64'>>();
typeOf(rng.permutation(shorts, { axis: 1 })).is<nd.NDArray<'int16'>>();
typeOf(rng.choice([1, 2], 3, { replace: false })).is<nd.NDArray<'float64'>>();

// @ts-expect-error the length goes in the options
nd.fft.fft(singles, 8);
// @ts-expect-error no such norm
nd.fft.fft(singles, { norm: 'none' });
// @ts-expect-error high is required
rng.integers(10);
// @ts-expect-error only two precisions are drawn
rng.random(3, { dtype: 'float16' });
// @ts-expect-error a list cannot be shuffled in place
rng.shuffle([1, 2]);
