/** Inputs for the libraries that have no uint8. */

/**
 * Bytes are widened to int32, as these libraries hold images.
 *
 * @param {import('../harness/inputs.mjs').RawArray} input
 * @returns {{ dtype: string, values: Uint8Array | Int32Array | Float32Array | Float64Array }}
 */
export function valuesOf({ dtype, bytes }) {
  if (dtype === 'bool') return { dtype, values: new Uint8Array(bytes) };
  if (dtype === 'uint8') return { dtype: 'int32', values: new Int32Array(bytes) };
  if (dtype !== 'float32' && dtype !== 'float64') throw new Error(`no input of ${dtype}`);
  const Floats = dtype === 'float32' ? Float32Array : Float64Array;
  const buffer = /** @type {ArrayBuffer} */ (bytes.buffer);
  const length = bytes.length / Floats.BYTES_PER_ELEMENT;
  return { dtype, values: new Floats(buffer, bytes.byteOffset, length) };
}
