// Passes a float16 array through a real ONNX Runtime session.
import assert from 'node:assert/strict';
import ort from 'onnxruntime-node';
import * as nd from 'stridewise';
import { transposingModel } from './onnx-model.mjs';

const FLOAT16 = 10;

const session = await ort.InferenceSession.create(transposingModel(FLOAT16));
// Its data starts inside its buffer.
const x = nd.arange(6).divide(4).astype('float16').reshape([3, 2]).get('1:');
const { y } = await session.run({
  x: { type: x.dtype, data: x.data, dims: x.shape, location: 'cpu' },
});
assert.deepEqual(nd.fromOnnx(y).toArray(), x.T.toArray());
assert.equal(nd.fromOnnx(y).dtype, 'float16');
console.log('passed');
