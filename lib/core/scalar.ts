// JavaScript values as array elements.

import type { Complex, Scalar } from '../../types/dtype.js';
import { type DTypeInfo, dtypes } from './dtype.js';
import { fail, show } from './errors.js';
import { BFLOAT16, FLOAT16, fromHalfBits, toHalfBits } from './half.js';
import { isNDArray } from './ndarray.js';

export function isScalar(value: unknown): value is Scalar {
  if (typeof value === 'object') {
    // Looking for a member that an array lacks is slow; see lib/ops/indexing/bracket-index.ts.
    if (isNDArray(value)) return false;
    const complex = value as Partial<Complex> | null;
    return typeof complex?.re === 'number' && typeof complex.im === 'number';
  }
  return typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean';
}

/** Whether the value acts as Python's `int` would. */
export function isWeakInteger(value: unknown): value is number | bigint {
  return typeof value === 'bigint' || (Number.isSafeInteger(value) && !Object.is(value, -0));
}

/** A scalar's dtype when there is no array to take one from. */
export function dtypeOfScalar(value: Scalar): DTypeInfo {
  if (typeof value === 'number') return dtypes.float64;
  if (typeof value === 'bigint') return dtypes.int64;
  return typeof value === 'boolean' ? dtypes.bool : dtypes.complex128;
}

/**
 * For each dtype's code, its lowest integer and the one above its highest. Both are exact doubles.
 */
const LOWEST: number[] = [];
const ABOVE: number[] = [];
for (const { code, kind, itemSize } of Object.values(dtypes)) {
  ABOVE[code] = 2 ** (8 * itemSize - (kind === 'signed' ? 1 : 0));
  LOWEST[code] = kind === 'signed' ? -ABOVE[code] : 0;
}

/** The limits are numbers and not bigints, so the highest of a 64-bit dtype is rounded up. */
export function integerRangeOf(dtype: DTypeInfo): [lowest: number, highest: number] {
  return [LOWEST[dtype.code], ABOVE[dtype.code] - 1];
}

export function fitsInteger(value: number | bigint, dtype: DTypeInfo): boolean {
  return value >= LOWEST[dtype.code] && value < ABOVE[dtype.code];
}

/** A scalar that is stored as the dtype's lowest or highest value, since an infinity saturates. */
export function limitOf(dtype: DTypeInfo, infinity: number): Scalar {
  if (dtype.kind === 'bool') return infinity > 0;
  return dtype.kind === 'complex' ? { re: infinity, im: infinity } : infinity;
}

/** An integer that is out of range throws. Any other number saturates, as it does in a cast. */
function toIntegerElement(value: number | bigint, dtype: DTypeInfo): number | bigint {
  if (fitsInteger(value, dtype)) return typeof value === 'number' ? Math.trunc(value) : value;
  if (isWeakInteger(value)) fail('ERR_ND_VALUE', `${value} is out of range for ${dtype.name}`);
  if (Number.isNaN(value)) return 0;
  return value < 0 ? LOWEST[dtype.code] : BigInt(ABOVE[dtype.code]) - 1n;
}

function writeComplex(bytes: DataView, at: number, dtype: DTypeInfo, value: Scalar): void {
  const part = dtype === dtypes.complex64 ? dtypes.float32 : dtypes.float64;
  writeElement(bytes, at, part, typeof value === 'object' ? value.re : value);
  writeElement(bytes, at + part.itemSize, part, typeof value === 'object' ? value.im : 0);
}

function writeReal(bytes: DataView, at: number, dtype: DTypeInfo, value: number | bigint): void {
  if (dtype === dtypes.float64) bytes.setFloat64(at, Number(value), true);
  else if (dtype === dtypes.float32) bytes.setFloat32(at, Number(value), true);
  else if (dtype.kind === 'float') {
    const format = dtype === dtypes.float16 ? FLOAT16 : BFLOAT16;
    bytes.setUint16(at, toHalfBits(Number(value), format), true);
  } else {
    const integer = toIntegerElement(value, dtype);
    if (dtype.itemSize === 8) bytes.setBigUint64(at, BigInt(integer), true);
    else if (dtype.itemSize === 4) bytes.setUint32(at, Number(integer), true);
    else if (dtype.itemSize === 2) bytes.setUint16(at, Number(integer), true);
    else bytes.setUint8(at, Number(integer));
  }
}

export function writeElement(bytes: DataView, at: number, dtype: DTypeInfo, value: Scalar): void {
  if (dtype.kind === 'complex') writeComplex(bytes, at, dtype, value);
  else if (dtype.kind === 'bool') bytes.setUint8(at, isNonzero(value) ? 1 : 0);
  else if (typeof value === 'object') {
    fail('ERR_ND_DTYPE', `the complex number ${show(value)} cannot be stored as ${dtype.name}`);
  } else writeReal(bytes, at, dtype, typeof value === 'boolean' ? Number(value) : value);
}

function isNonzero(value: Scalar): boolean {
  return typeof value === 'object' ? value.re !== 0 || value.im !== 0 : Number(value) !== 0;
}

export function readElement(bytes: DataView, at: number, dtype: DTypeInfo): Scalar {
  switch (dtype.name) {
    case 'float64':
      return bytes.getFloat64(at, true);
    case 'float32':
      return bytes.getFloat32(at, true);
    case 'int64':
      return bytes.getBigInt64(at, true);
    case 'int32':
      return bytes.getInt32(at, true);
    case 'uint8':
      return bytes.getUint8(at);
    case 'bool':
      return bytes.getUint8(at) !== 0;
    case 'int8':
      return bytes.getInt8(at);
    case 'int16':
      return bytes.getInt16(at, true);
    case 'uint16':
      return bytes.getUint16(at, true);
    case 'uint32':
      return bytes.getUint32(at, true);
    case 'uint64':
      return bytes.getBigUint64(at, true);
    case 'float16':
      return fromHalfBits(bytes.getUint16(at, true), FLOAT16);
    case 'bfloat16':
      return fromHalfBits(bytes.getUint16(at, true), BFLOAT16);
    case 'complex64':
      return { re: bytes.getFloat32(at, true), im: bytes.getFloat32(at + 4, true) };
    case 'complex128':
      return { re: bytes.getFloat64(at, true), im: bytes.getFloat64(at + 8, true) };
  }
}
