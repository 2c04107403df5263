import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const singles: nd.NDArray<'float32'>;
declare const shorts: nd.NDArray<'int16'>;
type Singles = nd.NDArray<'float32'>;
type Doubles = nd.NDArray<'float64'>;

typeOf(nd.gradient([1, 2, 4])).is<Doubles>();
typeOf(nd.gradient(new Float32Array(3), 0.5, { edgeOrder: 2 })).is<Singles>();
typeOf(nd.gradient(singles, shorts, { axis: 0 })).is<Singles>();
typeOf(nd.gradient(shorts, 1, 2, { axis: [0, 1] })).is<Doubles[]>();
typeOf(nd.gradient(singles)).is<Singles | Singles[]>();
typeOf(singles.trapezoid({ dx: 0.5 })).is<Singles>();
typeOf(nd.trapezoid(singles, { x: [0, 1] })).is<Doubles>();
typeOf(nd.trapezoid(shorts)).is<Doubles>();
typeOf(singles.unwrap()).is<Singles>();
typeOf(nd.unwrap(shorts)).is<Doubles>();
typeOf(nd.unwrap(shorts, { period: 360 })).is<nd.NDArray<'int16'>>();
typeOf(nd.ediff1d(shorts, { toBegin: 0 })).is<nd.NDArray<'int16'>>();

typeOf(nd.signal.detrend(shorts)).is<Doubles>();
typeOf(nd.signal.welch(singles, { window: ['kaiser', 5] }).power).is<Singles>();
typeOf(nd.signal.periodogram(shorts, { window: nd.hanning(8) }).power).is<Doubles>();
const { values } = nd.signal.stft(singles);
typeOf(values).is<nd.NDArray<'complex64'>>();
typeOf(nd.signal.istft(values).values).is<Singles>();
typeOf(nd.signal.istft(values, { inputOnesided: false }).values).is<nd.NDArray<'complex64'>>();
typeOf(nd.signal.findPeaks(singles).peaks).is<nd.NDArray<'int64'>>();
typeOf(nd.signal.findPeaks(singles, { width: [1, null] }).prominences).is<Doubles>();

// @ts-expect-error only a condition on the height measures it
nd.signal.findPeaks(singles, { distance: 2 }).peakHeights;
// @ts-expect-error this window needs its parameter
nd.signal.getWindow('kaiser', 8);
