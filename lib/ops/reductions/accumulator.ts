// The dtypes that sums, products and means are computed in.

import type {
  ComplexDType,
  DType,
  FloatDType,
  SignedDType,
  UnsignedDType,
} from '../../../types/dtype.js';
import { type DTypeInfo, isInexact, toDType } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { isNDArray, viewOf } from '../../core/ndarray.js';
import { canCastSafely, quotientOf, totalOf } from '../../core/promotion.js';

export type InexactDType = FloatDType | ComplexDType;

/** The dtype of a sum or a product: integers widen to 64 bits. */
export type TotalOf<D extends DType> = D extends 'bool' | SignedDType
  ? 'int64'
  : D extends UnsignedDType
    ? 'uint64'
    : D;

/** The dtype of a mean: integers give float64. */
export type MeanOf<D extends DType> = D extends InexactDType ? D : 'float64';

export function chooseDType(
  input: DTypeInfo,
  usual: DTypeInfo,
  requested: unknown,
  out: unknown,
): DTypeInfo {
  if (requested === undefined) {
    // As in NumPy, a wider `out` gets all the digits that it can hold.
    const wanted = isNDArray(out) ? viewOf(out).dtype : usual;
    return canCastSafely(usual, wanted) ? wanted : usual;
  }
  const dtype = toDType(requested);
  if (input.kind === 'complex' && dtype.kind !== 'complex') {
    fail('ERR_ND_DTYPE', `computing on ${input.name} in ${dtype.name} drops the imaginary parts`);
  }
  return dtype;
}

export function totalDType(input: DTypeInfo, requested: unknown, out: unknown): DTypeInfo {
  return chooseDType(input, totalOf(input), requested, out);
}

export function requireInexact(dtype: DTypeInfo): DTypeInfo {
  if (isInexact(dtype)) return dtype;
  return fail('ERR_ND_DTYPE', `the result cannot be computed as ${dtype.name}; use a float dtype`);
}

export function meanDType(input: DTypeInfo, requested: unknown, out: unknown): DTypeInfo {
  return requireInexact(chooseDType(input, quotientOf(input), requested, out));
}

/** Skipping NaNs needs a dtype that still has them after the cast. */
export function skipsNaN(input: DTypeInfo, dtype: DTypeInfo): boolean {
  if (isInexact(input)) requireInexact(dtype);
  return isInexact(input);
}
