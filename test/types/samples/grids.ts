import * as nd from 'stridewise';
import { typeOf } from './exact.js';

type Floats = nd.NDArray<'float32'>;
type Doubles = nd.NDArray<'float64'>;
type Indices = nd.NDArray<'int64'>;
declare const x: Floats;
declare const many: Floats[];
declare const bytes: nd.NDArray<'uint8'>;
declare const mask: nd.NDArray<'bool'>;

typeOf(nd.mgrid(nd.slice(0, 4), '0:1:5j')).is<Doubles>();
typeOf(nd.mgrid('0:4', { dtype: 'float32' })).is<Floats>();
typeOf(nd.ogrid('0:4')).is<Doubles>();
typeOf(nd.ogrid('0:4', '0:2', { dtype: 'float32' })).is<[Floats, Floats]>();
typeOf(nd.indices([2, 3])).is<Indices>();
typeOf(nd.indices([2, 3], { sparse: true, dtype: 'float32' })).is<Floats[]>();
typeOf(nd.fromfunction((i, j) => i.add(j), [2, 3], { dtype: 'float32' })).is<Floats>();
typeOf(nd.ix(mask, [1, 2])).is<[Indices, Doubles]>();
typeOf(x.set(...nd.trilIndices(3), 0).get(...nd.diagIndices(3))).is<Floats>();
typeOf(nd.maskIndices(3, nd.triu)[1]).is<Indices>();
typeOf(nd.linspace(x, 1, 5, { axis: -1 })).is<Floats>();

typeOf(mask.where(x, 0)).is<Floats>();
typeOf(nd.select([mask, mask], [bytes, x])).is<Floats>();
typeOf(nd.select([mask], many)).is<Floats>();
typeOf(nd.select([mask], [bytes], { default: 0.5 })).is<Doubles>();
typeOf(nd.select([mask], [mask])).is<Indices>();
typeOf(nd.choose(bytes, [x, 0.5])).is<Floats>();
typeOf(bytes.choose(x)).is<Floats>();
typeOf(
  nd.choose(bytes, [
    [1, 2],
    [3, 4],
  ]),
).is<Doubles>();
typeOf(nd.piecewise(x, [mask], [(part) => part.sqrt(), 0])).is<Floats>();
typeOf(nd.copyto(nd.put(x, 0, 1), 2)).is<Floats>();

typeOf(
  nd.block([
    [x, x],
    [x, 0],
  ]),
).is<Floats>();
typeOf(
  nd.block([
    [1, 2],
    [3, 4],
  ]),
).is<Doubles>();
typeOf(nd.resize(x, 5).trimZeros().rollaxis(0).asfortranarray().around(1)).is<Floats>();
typeOf(x.pad({ 0: [1, 2] }, { mode: (lane) => lane.fill(0) })).is<Floats>();
typeOf(nd.promoteTypes('int8', 'uint8')).is<'int16'>();
