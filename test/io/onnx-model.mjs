// The bytes of an ONNX model that transposes its input `x` into `y`.

/** @type {(number: number, ...parts: (string | number[])[]) => number[]} A short protobuf field. */
function field(number, ...parts) {
  const bytes = parts.flatMap((part) => [...Buffer.from(part)]);
  return [(number << 3) | 2, bytes.length, ...bytes];
}

/** @param {number} elementType */
export function transposingModel(elementType) {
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
