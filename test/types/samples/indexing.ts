import * as nd from 'stridewise';
import { typeOf } from './exact.js';

type Shorts = nd.NDArray<'int16'>;
declare const x: Shorts;
declare const many: Shorts[];
declare const arrays: { [D in nd.DType]: nd.NDArray<D> };
const { bool, int8, uint8, float16, float32 } = arrays;

typeOf(x.get(bool).get([2, 0], ':', new Int32Array(1)).set(bool, 0)).is<Shorts>();
typeOf(
  x
    .take([0], { axis: 0 })
    .takeAlongAxis(int8)
    .gatherNd([[0]]),
).is<Shorts>();
typeOf(x.compress(bool).scatter([0], 1, { op: 'add' }).segmentMax(int8)).is<Shorts>();
typeOf(nd.take(x, [0], { out: float32 })).is<nd.NDArray<'float32'>>();
typeOf(nd.nonzero(x)).is<nd.NDArray<'int64'>[]>();
typeOf(nd.oneHot(x, 3, { dtype: 'bool' })).is<nd.NDArray<'bool'>>();
typeOf(nd.segmentSum(uint8, x)).is<nd.NDArray<'uint64'>>();
typeOf(nd.segmentMean(uint8, x)).is<nd.NDArray<'float64'>>();

typeOf(x.flip().rot90().pad(1).repeat(2).tril().atleast3d().split(2)).is<Shorts[]>();
typeOf(nd.delete(nd.insert(x, 0, 1), '::2')).is<Shorts>();
typeOf(nd.concatenate(many)).is<Shorts>();
typeOf(nd.append(x, 1)).is<Shorts>();
typeOf(nd.stack([int8, uint8])).is<Shorts>();
typeOf(nd.vstack([x, ...many, x])).is<Shorts>();
typeOf(nd.hstack([int8, uint8, float16])).is<nd.NDArray<'float16'>>();
typeOf(nd.concat([[1], [2, 3]])).is<nd.NDArray<'float64'>>();
typeOf(nd.dstack(many, { dtype: 'float32' })).is<nd.NDArray<'float32'>>();
typeOf(nd.meshgrid(x, bool)).is<[Shorts, nd.NDArray<'bool'>]>();
typeOf(nd.meshgrid(x, bool, { sparse: true })).is<[Shorts, nd.NDArray<'bool'>]>();
typeOf(nd.applyAlongAxis((lane) => lane.item(0) > 0, 0, x)).is<nd.NDArray<'bool'>>();
typeOf(nd.geomspace(float32, 8)).is<nd.NDArray<'float64'>>();

typeOf(nd.resultType('int8', uint8, 2)).is<'int16'>();
typeOf(nd.resultType(0.5, int8)).is<'float64'>();
typeOf(nd.iinfo('uint64').max).is<bigint>();
typeOf(nd.finfo('complex64').dtype).is<'float32'>();

// @ts-expect-error no such mode
x.pad(1, { mode: 'mirror' });
// @ts-expect-error the arrays go in a list
nd.concatenate(x, x);
// @ts-expect-error not an integer dtype
nd.iinfo('float32');
