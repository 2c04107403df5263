// Passes arrays through a real ONNX Runtime session. It is a process of its own, since the
// runtime refuses typed arrays from jest's realm.
import ort from 'onnxruntime-node';
import * as nd from 'stridewise';
import { transposingModel } from './onnx-model.mjs';

const ELEMENT_TYPES = { float32: 1, uint8: 2, int64: 7, bool: 9, float64: 11 };

const results = [];
for (const [dtype, elementType] of Object.entries(ELEMENT_TYPES)) {
  const session = await ort.InferenceSession.create(transposingModel(elementType));
  // Its data starts inside its buffer.
  const x = nd.arange(6).astype(dtype).reshape([3, 2]).get('1:');
  const { y } = await session.run({ x: new ort.Tensor(x.dtype, x.data, x.shape) });
  const result = nd.fromOnnx(y);
  results.push({
    dtype: result.dtype,
    result,
    expected: x.T,
    isShared: result.data.buffer === y.data.buffer,
  });
}
console.log(JSON.stringify(results));
