import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const bytes: nd.NDArray<'uint8'>;
declare const floats: nd.NDArray<'float32'>;

typeOf(bytes.sum(0).dtype).is<'uint64'>();
typeOf(nd.prod(bytes, { dtype: 'int8' }).dtype).is<'int8'>();
typeOf(floats.sum({ out: nd.zeros([]) }).dtype).is<'float64'>();
typeOf(bytes.mean([0, 1]).dtype).is<'float64'>();
typeOf(floats.astype('complex64').var({ ddof: 1 }).dtype).is<'float32'>();
typeOf(bytes.max(nd.array([0])).dtype).is<'uint8'>();
typeOf(floats.argmax(1).dtype).is<'int64'>();
typeOf(floats.any().dtype).is<'bool'>();
typeOf(floats.average().dtype).is<'float32'>();
typeOf(floats.average({ axis: 0, weights: [1, 2] }).dtype).is<'float64'>();
typeOf(nd.average(floats, { weights: bytes }).dtype).is<'float32'>();
typeOf(bytes.cumsum(1).dtype).is<'uint64'>();
typeOf(bytes.diff().dtype).is<'uint8'>();
typeOf(floats.diff({ prepend: 0 }).dtype).is<'float32'>();
typeOf(nd.diff(bytes, { append: 0.5 }).dtype).is<'float64'>();
typeOf(bytes.trace().dtype).is<'uint64'>();

// A bare axis before the options.
typeOf(bytes.sum(0, { keepdims: true }).dtype).is<'uint64'>();
typeOf(nd.prod(bytes, [0, 1], { dtype: 'int8' }).dtype).is<'int8'>();
typeOf(floats.max(null, { out: nd.zeros([]) }).dtype).is<'float64'>();
typeOf(bytes.std(0, { ddof: 1, dtype: 'float32' }).dtype).is<'float32'>();
typeOf(floats.average(0, { weights: [1, 2] }).dtype).is<'float64'>();
typeOf(bytes.cumsum(1, { dtype: 'int32' }).dtype).is<'int32'>();
typeOf(bytes.quantile(0.5, 0, { method: 'lower' }).dtype).is<'uint8'>();
typeOf(bytes.sort(0, { descending: true }).dtype).is<'uint8'>();
typeOf(floats.topK(2, 0, { largest: false }).values.dtype).is<'float32'>();
typeOf(nd.concatenate([bytes, floats], 1).dtype).is<'float32'>();
typeOf(nd.concat([bytes, bytes], null, { dtype: 'int16' }).dtype).is<'int16'>();
typeOf(nd.stack([bytes, bytes], -1, { out: floats }).dtype).is<'float32'>();
typeOf(nd.append(bytes, floats, 0).dtype).is<'float32'>();
// @ts-expect-error: the axis is given twice.
bytes.sum(0, { axis: 1 });
// @ts-expect-error: a stack cannot be flat.
nd.stack([bytes, bytes], null);
