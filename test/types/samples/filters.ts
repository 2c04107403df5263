import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const singles: nd.NDArray<'float32'>;
declare const shorts: nd.NDArray<'int16'>;
declare const halves: nd.NDArray<'float16'>;
declare const waves: nd.NDArray<'complex64'>;

const sos = nd.signal.butter(4, [1, 40], { btype: 'bandpass', fs: 500 });
typeOf(sos).is<nd.NDArray<'float64'>>();
typeOf(nd.signal.butter(4, 0.2, { output: 'ba' }).a).is<nd.NDArray<'float64'>>();
typeOf(nd.signal.sosfilt(sos, singles, { axis: 0 })).is<nd.NDArray<'float64'>>();
typeOf(nd.signal.sosfilt(singles, shorts)).is<nd.NDArray<'float32'>>();
typeOf(nd.signal.sosfilt(singles, singles, { zi: waves }).zf).is<nd.NDArray<'complex64'>>();
typeOf(nd.signal.lfilter(shorts, shorts, shorts)).is<nd.NDArray<'float64'>>();
typeOf(nd.signal.lfilter(singles, 1, singles, { zi: singles }).y).is<nd.NDArray<'float64'>>();
typeOf(nd.signal.sosfiltfilt(sos, waves)).is<nd.NDArray<'complex128'>>();
typeOf(nd.signal.sosfiltZi(singles)).is<nd.NDArray<'float32'>>();
typeOf(nd.signal.resamplePoly(halves, 2, 3, { window: ['kaiser', 8] })).is<nd.NDArray<'float32'>>();
typeOf(nd.signal.freqz(singles, { worN: 64 }).response).is<nd.NDArray<'complex128'>>();

// @ts-expect-error the type of band goes in the options
nd.signal.butter(4, 0.2, 'highpass');
