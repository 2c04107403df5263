// NumPy 2's promotion (NEP 50). types/promotion.d.ts does the same for the type checker.

import type { Scalar } from '../../types/dtype.js';
import { type DTypeInfo, dtypes, isHalf, isInexact, KINDS, requireReal } from './dtype.js';
import { isWeakInteger } from './scalar.js';

const SMALLEST_FIRST = Object.values(dtypes);

export function canCastSameKind(from: DTypeInfo, to: DTypeInfo): boolean {
  return from === to || KINDS.indexOf(from.kind) <= KINDS.indexOf(to.kind);
}

/** Whether `to` holds every value of `from`; NumPy grants this to float64 for 64-bit integers. */
export function canCastSafely(from: DTypeInfo, to: DTypeInfo): boolean {
  if (from === to || from.kind === 'bool') return true;
  if (!canCastSameKind(from, to)) return false;
  if (from.kind === to.kind) return to.itemSize > from.itemSize;
  const partSize = to.TypedArray.BYTES_PER_ELEMENT;
  if (from.kind === 'float') return partSize >= from.itemSize;
  return partSize > from.itemSize || (isInexact(to) && partSize === 8);
}

/** For each dtype's code, a mask with bit `i` set if `SMALLEST_FIRST[i]` holds all its values. */
const HOLDERS = new Int32Array(SMALLEST_FIRST.length);
for (const from of SMALLEST_FIRST) {
  SMALLEST_FIRST.forEach((to, bit) => {
    if (canCastSafely(from, to)) HOLDERS[from.code] |= 1 << bit;
  });
}

function narrowest(holders: number): DTypeInfo {
  return SMALLEST_FIRST[31 - Math.clz32(holders & -holders)];
}

export function promote(a: DTypeInfo, b: DTypeInfo): DTypeInfo {
  return narrowest(HOLDERS[a.code] & HOLDERS[b.code]);
}

/**
 * The smallest dtype that holds all of these. Promoting them in pairs could give a wider one: int8,
 * uint8 and float16 give float16, though the first two alone give int16.
 */
export function promoteAll(all: Iterable<DTypeInfo>): DTypeInfo {
  let holders = -1;
  for (const dtype of all) holders &= HOLDERS[dtype.code];
  return narrowest(holders);
}

/** A scalar beside an array can raise the kind of the result, but not its precision. */
export function promoteWeakly(dtype: DTypeInfo, scalar: Scalar): DTypeInfo {
  if (typeof scalar === 'boolean') return dtype;
  if (isWeakInteger(scalar)) return dtype.kind === 'bool' ? dtypes.int64 : dtype;
  const inexact = quotientOf(dtype);
  return typeof scalar === 'number' ? inexact : promote(inexact, dtypes.complex64);
}

/** The dtype of a true division or a mean: integers give float64. */
export function quotientOf(dtype: DTypeInfo): DTypeInfo {
  return isInexact(dtype) ? dtype : dtypes.float64;
}

/** The dtype of a function such as `exp`: integers give the narrowest float that holds them. */
export function floatOf(dtype: DTypeInfo): DTypeInfo {
  return isInexact(dtype) ? dtype : promote(dtype, dtypes.float16);
}

/** The dtype of a complex dtype's parts; any other dtype is its own. */
export function realOf(dtype: DTypeInfo): DTypeInfo {
  if (dtype.kind !== 'complex') return dtype;
  return dtype === dtypes.complex64 ? dtypes.float32 : dtypes.float64;
}

/** The dtype of intermediate results, which in a half type would overflow or lose digits. */
export function widenHalf(dtype: DTypeInfo): DTypeInfo {
  return isHalf(dtype) ? dtypes.float32 : dtype;
}

/** The dtype of a sum or a product: integers widen to 64 bits. */
export function totalOf(dtype: DTypeInfo): DTypeInfo {
  if (isInexact(dtype)) return dtype;
  return dtype.kind === 'unsigned' ? dtypes.uint64 : dtypes.int64;
}

/** The float that a real dtype is computed in: float32 for the half types, float64 for integers. */
export function workingFloat(dtype: DTypeInfo): DTypeInfo {
  requireReal(dtype);
  return dtype.kind === 'float' && dtype.itemSize <= 4 ? dtypes.float32 : dtypes.float64;
}
