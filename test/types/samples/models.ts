import * as nd from 'stridewise';
import { typeOf } from './exact.js';

type Floats = nd.NDArray<'float32'>;
declare const x: Floats;
declare const values: nd.NDArray<'int8'>;

typeOf(x.softmax().logSoftmax(0).standardize({ epsilon: 1e-5 }).logsumexp()).is<Floats>();
typeOf(values.softmax()).is<nd.NDArray<'float64'>>();
typeOf(nd.cdist(x, values, { metric: 'cosine' })).is<Floats>();

typeOf(x.quantize({ scale: 0.1 })).is<nd.NDArray<'uint8'>>();
typeOf(x.quantize({ scale: 0.1, dtype: 'int8' })).is<typeof values>();
typeOf(x.quantize({ scale: x, zeroPoint: values, axis: 0 })).is<typeof values>();
typeOf(x.quantize({ scale: 0.1, out: values })).is<typeof values>();
typeOf(values.dequantize({ scale: 0.1 })).is<Floats>();
typeOf(values.dequantize({ scale: 0.1, dtype: 'float16' })).is<nd.NDArray<'float16'>>();

const operand = { values, scale: 0.1 };
typeOf(nd.quantized.add(operand, operand, { scale: 0.2 })).is<typeof values>();
typeOf(nd.quantized.less(operand, operand)).is<nd.NDArray<'bool'>>();

// @ts-expect-error the scale is required
x.quantize({ zeroPoint: 3 });
