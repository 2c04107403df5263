// The limits of the float dtypes, which all follow from the width of the fraction.

import type { FloatDType } from '../../types/dtype.js';
import type { DTypeInfo } from './dtype.js';
import { realOf } from './promotion.js';

const FRACTION_BITS: Readonly<Record<FloatDType, number>> = {
  float16: 10,
  bfloat16: 7,
  float32: 23,
  float64: 52,
};

interface FloatLimits {
  /** The distance from 1 to the next value. */
  readonly eps: number;
  readonly max: number;
  readonly smallestNormal: number;
}

/** The limits of a float dtype, or of a complex dtype's parts. */
export function floatLimitsOf(dtype: DTypeInfo): FloatLimits {
  const { name, itemSize } = realOf(dtype);
  const fractionBits = FRACTION_BITS[name as FloatDType];
  const eps = 2 ** -fractionBits;
  const maxExponent = 2 ** (8 * itemSize - fractionBits - 2) - 1;
  return { eps, max: (2 - eps) * 2 ** maxExponent, smallestNormal: 2 ** (1 - maxExponent) };
}
