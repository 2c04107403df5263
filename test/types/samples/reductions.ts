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
