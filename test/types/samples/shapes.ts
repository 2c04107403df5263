import * as nd from 'stridewise';
import { typeOf } from './exact.js';

type Shorts = nd.NDArray<'int16'>;
declare const x: Shorts;
declare const indices: nd.NDArray<'int32'>;

// Whatever only moves elements keeps the dtype, as a function and as a method.
typeOf(x.T.mT).is<Shorts>();
typeOf(x.copy({ order: 'F' })).is<Shorts>();
typeOf(x.get(0, '1:-1', null, '...')).is<Shorts>();
typeOf(x.transpose([1, 0]).squeeze(0).expandDims(-1)).is<Shorts>();
typeOf(x.reshape([2, -1], { order: 'F', layout: 'C', copy: false })).is<Shorts>();
typeOf(x.roll(1, { axis: 0 }).tile([2, 2]).matrixDiagPart({ k: 1 })).is<Shorts>();
typeOf(nd.reshape(x, indices)).is<Shorts>();
typeOf(nd.reshape(x, x.shape)).is<Shorts>();
typeOf(nd.roll(x, [1, 2], { axis: indices, out: x })).is<Shorts>();
typeOf(nd.tile(new Int16Array(2), 2)).is<Shorts>();
typeOf(nd.broadcastTo(x, [2, 3])).is<Shorts>();
typeOf(nd.diagonal(x, { offset: 1, axis1: 0, axis2: 1 })).is<Shorts>();
typeOf(nd.matrixBandPart(nd.matrixDiag(x), 0, -1)).is<Shorts>();
typeOf(nd.tensorAlongDimension(x, 0, [1])).is<Shorts>();
for (const tensor of nd.tensorsAlongDimension(x, [1])) typeOf(tensor).is<Shorts>();
typeOf(nd.roll([1, 2], 1)).is<nd.NDArray<'float64'>>();

const [first, second] = nd.broadcastArrays(x, indices);
typeOf(first).is<Shorts>();
typeOf(second).is<nd.NDArray<'int32'>>();

x.set('1:3', 0, 5);
x.set('...', indices);

// @ts-expect-error the axis goes in the options
nd.roll(x, 1, 0);
// @ts-expect-error no such option
x.roll(1, { axes: 0 });
// @ts-expect-error no such layout
x.reshape([-1], { layout: 'A' });
// @ts-expect-error a shape is one list
x.reshape(2, 3);
// @ts-expect-error no such dtype
x.astype('double');
