import * as nd from 'stridewise';
import { typeOf } from './exact.js';

type Indices = nd.NDArray<'int64'>;
type Floats = nd.NDArray<'float32'>;
type Doubles = nd.NDArray<'float64'>;
declare const x: Floats;
declare const bytes: nd.NDArray<'uint8'>;

typeOf(x.sort({ descending: true }).partition([1, 2], 0)).is<Floats>();
typeOf(nd.argsort(x, null)).is<Indices>();
typeOf(x.topK(3).values).is<Floats>();
typeOf(x.searchsorted(0.5, { side: 'right' })).is<Indices>();

typeOf(x.median(0)).is<Floats>();
typeOf(bytes.median()).is<Doubles>();
typeOf(x.quantile(0.5, 1)).is<Floats>();
typeOf(x.percentile([5, 95])).is<Doubles>();
typeOf(nd.quantile(bytes, 0.5, { method: 'lower' })).is<nd.NDArray<'uint8'>>();

typeOf(nd.unique(x, { axis: 0 })).is<Floats>();
typeOf(nd.unique(x, { returnCounts: true }).counts).is<Indices>();
typeOf(nd.uniqueAll(x).values).is<Floats>();
typeOf(nd.union1d(x, bytes)).is<Floats>();
typeOf(nd.intersect1d(x, bytes)).is<Floats>();
typeOf(nd.intersect1d(x, x, { returnIndices: true }).indicesB).is<Indices>();

typeOf(nd.bincount(bytes)).is<Indices>();
typeOf(nd.bincount(bytes, { weights: x })).is<Doubles>();
typeOf(nd.histogram(x, { bins: 4, range: [0, 1] }).hist).is<Indices>();
typeOf(nd.histogram(x).binEdges).is<Floats>();
typeOf(nd.histogram(x, { bins: [0, 1] }).binEdges).is<Doubles>();
typeOf(nd.histogram(x, { density: true }).hist).is<Doubles>();
typeOf(nd.interp(x, x, x)).is<Doubles>();

// @ts-expect-error only what was asked for
nd.unique(x, { returnCounts: true }).indices;
// @ts-expect-error methods are in camelCase
x.quantile(0.5, { method: 'inverted_cdf' });
