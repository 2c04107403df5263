/** Reproducible random inputs, as the raw bytes that every side builds its arrays from. */

import * as nd from 'stridewise';

/** Each dtype's storage, and the range of its values unless an input gives another. */
const DTYPES = /** @type {const} */ ({
  bool: { Storage: Uint8Array, range: [0, 2] },
  int8: { Storage: Int8Array, range: [-127, 128] },
  uint8: { Storage: Uint8Array, range: [0, 256] },
  int32: { Storage: Int32Array, range: [-1000, 1000] },
  int64: { Storage: BigInt64Array, range: [-1000, 1000] },
  float16: { Storage: Float32Array, range: [-1, 1] },
  float32: { Storage: Float32Array, range: [-1, 1] },
  float64: { Storage: Float64Array, range: [-1, 1] },
});

/**
 * A shape, for float32; or a shape with a dtype and a half-open range of uniform values.
 * `diagonal` is added along the diagonal of a square matrix, to make it well conditioned.
 *
 * @typedef {number[] | { shape: number[], dtype?: keyof DTYPES, range?: [number, number], diagonal?: number }} InputSpec
 */

/** @typedef {{ shape: readonly number[], dtype: import('stridewise').DType, bytes: Uint8Array }} RawArray */

/**
 * @param {Partial<Record<string, InputSpec>>} specs
 * @returns {Record<string, RawArray>}
 */
export function makeInputs(specs) {
  const random = xorshift32();
  return Object.fromEntries(
    Object.entries(specs).map(([name, spec = []]) => {
      const {
        shape,
        dtype = 'float32',
        range,
        diagonal = 0,
      } = Array.isArray(spec) ? { shape: spec } : spec;
      const [low, high] = range ?? DTYPES[dtype].range;
      const values = new DTYPES[dtype].Storage(shape.reduce((a, b) => a * b, 1));
      for (let i = 0; i < values.length; i++) {
        let value = low + random() * (high - low);
        if (diagonal !== 0 && i % (shape[0] + 1) === 0) value += diagonal;
        values[i] = dtype === 'int64' ? BigInt(Math.floor(value)) : value;
      }
      const stored = dtype === 'float16' ? nd.asarray(values).astype(dtype).toTypedArray() : values;
      return [name, { shape, dtype, bytes: new Uint8Array(stored.buffer) }];
    }),
  );
}

/** @returns {() => number} Uniform in (0, 1), the same sequence on every run. */
function xorshift32() {
  const state = Int32Array.of(0x2545f491);
  return () => {
    let x = state[0] ?? 1;
    x ^= x << 13;
    x ^= x >>> 17;
    x ^= x << 5;
    state[0] = x;
    return (x >>> 0) / 2 ** 32;
  };
}
