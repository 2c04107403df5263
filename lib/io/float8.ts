// The 8-bit floats of safetensors. No dtype holds them, so they are widened to float32 as they are
// read. That is exact, and with only 256 codes it takes one look-up for each element.

/** The value of a byte, in one format. */
export type Float8 = (code: number) => number;

/** The value of a sign, an exponent and a fraction, where the code has no special meaning. */
function finiteValue(code: number, fractionBits: number, bias: number): number {
  const exponent = (code & 0x7f) >> fractionBits;
  const fraction = (code % 2 ** fractionBits) / 2 ** fractionBits;
  const magnitude =
    exponent === 0 ? fraction * 2 ** (1 - bias) : (1 + fraction) * 2 ** (exponent - bias);
  return code & 0x80 ? -magnitude : magnitude;
}

/** As in IEEE 754, the highest exponent stands for the infinities and NaN. */
function e5m2(code: number): number {
  if ((code & 0x7c) !== 0x7c) return finiteValue(code, 2, 15);
  if (code & 0x03) return NaN;
  return code & 0x80 ? -Infinity : Infinity;
}

/** By the name that a file gives the format. */
export const FLOAT8_FORMATS: ReadonlyMap<string, Float8> = new Map<string, Float8>([
  ['F8_E5M2', e5m2],
  // The other formats have no infinities.
  ['F8_E4M3', (code) => ((code & 0x7f) === 0x7f ? NaN : finiteValue(code, 3, 7))],
  // These two use the code of -0 for NaN.
  ['F8_E4M3FNUZ', (code) => (code === 0x80 ? NaN : finiteValue(code, 3, 8))],
  ['F8_E5M2FNUZ', (code) => (code === 0x80 ? NaN : finiteValue(code, 2, 16))],
  // A power of two, which scales a block of other numbers.
  ['F8_E8M0', (code) => (code === 0xff ? NaN : 2 ** (code - 127))],
]);

const tables = new Map<Float8, Float32Array>();

/**
 * Fills `bytes` with the float32 values of the codes in its last quarter. Going forwards, no value
 * overwrites a code that is still needed.
 */
export function widenInPlace(bytes: Uint8Array, format: Float8): void {
  const table = tables.get(format) ?? Float32Array.from({ length: 256 }, (_, code) => format(code));
  tables.set(format, table);
  const values = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const codes = bytes.subarray(bytes.length - values.length);
  for (let index = 0; index < values.length; index++) values[index] = table[codes[index]];
}
