import * as nd from 'stridewise';
import { typeOf } from './exact.js';

const x = nd.zeros([2], { dtype: 'float32' });

const loose = nd.compile((a, b) => a.multiply(b).add(1).exp());
const anyArray: nd.NDArray = loose(x, x);
const later: Promise<nd.NDArray> = loose.async(anyArray, new Float32Array(2));
typeOf(loose.explain(x, x)).is<string>();
later.then((y) => loose(y, y));
// @ts-expect-error parameters without a type are arrays
loose(x, 2);

const typed = nd.compile((a: nd.NDArray<'float32'>, axis: number) => ({ sum: a.sum(axis) }));
typeOf(typed(x, 0).sum).is<nd.NDArray<'float32'>>();
typeOf(typed.async(new Float32Array(2), 0)).is<Promise<{ sum: nd.NDArray<'float32'> }>>();
// @ts-expect-error the dtype differs
typed(new Int32Array(2), 0);
// @ts-expect-error an argument is missing
typed(x);

const mixed = nd.compile((a, scale: number) => a.multiply(scale));
mixed(x, 2);

typeOf(nd.offload(() => x.less(1))).is<Promise<nd.NDArray<'bool'>>>();
typeOf(nd.offload(() => nd.topK(x, 1).indices, {})).is<Promise<nd.NDArray<'int64'>>>();
// @ts-expect-error the option is `signal`
nd.offload(() => x, { abort: true });
