// Passes arrays through a real ONNX Runtime session. It is a process of its own, since the
// runtime refuses typed arrays from jest's realm.
import ort from 'onnxruntime-node';
import * as nd from 'stridewise';

const ELEMENT_TYPES = { float32: 1, uint8: 2, int64: 7, bool: 9, float64: 11 };

/** @type {(number: number, ...parts: (string | number[])[]) => number[]} A short protobuf field. */
function field(number, ...parts) {
  const bytes = parts.flatMap((part) => [...Buffer.from(part)]);
  return [(number << 3) | 2, bytes.length, ...bytes];
}

/** @param {number} elementType */
function transposingModel(elementType) {
  const type = field(2, field(1, [8, elementType]));
  const node = field(1, field(1, 'x'), field(2, 'y'), field(4, 'Transpose'));
  const graph = field(
    7,
    node,
    field(2, 'g'),
    field(11, field(1, 'x'), type),
    field(12, field(1, 'y'), type),
  );
  return Uint8Array.from([8, 8, ...graph, ...field(8, [16, 13])]);
}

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
