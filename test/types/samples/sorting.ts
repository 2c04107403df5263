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
typeOf(nd.histogram(x, { bins: 'auto' }).binEdges).is<Floats>();
typeOf(nd.histogramBinEdges(bytes, { bins: 'fd' })).is<Doubles>();
typeOf(nd.histogram2d(x, bytes).xEdges).is<Floats>();
typeOf(nd.histogram2d(x, x, { bins: [4, 5] }).yEdges).is<Floats>();
typeOf(nd.histogram2d(x, x, { bins: [4, bytes] }).yEdges).is<nd.NDArray<'float32' | 'uint8'>>();
typeOf(
  nd.histogram2d(x, x, {
    range: [
      [0, 1],
      [0, 2],
    ],
  }).xEdges,
).is<Doubles>();
typeOf(nd.histogramdd([x, x, x]).binEdges).is<Floats[]>();
typeOf(nd.histogramdd(bytes, { bins: [2, 3, 4] }).binEdges).is<Doubles[]>();
typeOf(nd.histogramdd(x).hist).is<Doubles>();
typeOf(nd.lexsort([x, bytes])).is<Indices>();
typeOf(nd.setxor1d(x, bytes)).is<Floats>();
typeOf(x.sortComplex()).is<nd.NDArray<'complex128'>>();
typeOf(bytes.sortComplex().median()).is<nd.NDArray<'complex64'>>();
typeOf(bytes.quantile(0.5, { method: 'invertedCdf', weights: x })).is<nd.NDArray<'uint8'>>();
typeOf(nd.interp(x, x, x)).is<Doubles>();

// @ts-expect-error only what was asked for
nd.unique(x, { returnCounts: true }).indices;
// @ts-expect-error not a rule
nd.histogram(x, { bins: 'best' });
// @ts-expect-error methods are in camelCase
x.quantile(0.5, { method: 'inverted_cdf' });
