import type {
  ComplexDType,
  DType,
  ElementOf,
  FloatDType,
  IntegerDType,
} from '../../../types/dtype.js';
import type { RealOf } from '../../../types/promotion.js';
import { isInexact, isInteger } from '../../core/dtype.js';
import { fail } from '../../core/errors.js';
import { floatLimitsOf } from '../../core/floats.js';
import type { NDArray } from '../../core/ndarray.js';
import { realOf } from '../../core/promotion.js';
import { op } from '../../runtime/op.js';
import { dtypeNamedBy } from './casting.js';

export interface FloatInfo<D extends DType = FloatDType> {
  bits: number;
  /** The distance from 1 to the next value. */
  eps: number;
  /** The largest finite value. */
  max: number;
  /** The lowest finite value. */
  min: number;
  smallestNormal: number;
  smallestSubnormal: number;
  dtype: D;
}

export interface IntegerInfo<D extends IntegerDType = IntegerDType> {
  bits: number;
  max: ElementOf<D>;
  min: ElementOf<D>;
  dtype: D;
}

/**
 * The limits of a float dtype, or of a complex dtype's parts.
 * @example nd.finfo('float16').max // => 65504
 */
export const finfo = op(
  'finfo',
  <D extends FloatDType | ComplexDType>(type: D | NDArray<D>): FloatInfo<RealOf<D>> => {
    const dtype = realOf(dtypeNamedBy(type));
    if (!isInexact(dtype)) fail('ERR_ND_DTYPE', `${dtype.name} is not a float or complex dtype`);
    const bits = 8 * dtype.itemSize;
    const { eps, max, smallestNormal } = floatLimitsOf(dtype);
    const smallestSubnormal = smallestNormal * eps;
    const name = dtype.name as RealOf<D>;
    return { bits, eps, max, min: -max, smallestNormal, smallestSubnormal, dtype: name };
  },
);

/**
 * The limits of an integer dtype, as bigints for the 64-bit ones.
 * @example nd.iinfo('int8').min // => -128
 */
export const iinfo = op('iinfo', <D extends IntegerDType>(type: D | NDArray<D>): IntegerInfo<D> => {
  const dtype = dtypeNamedBy(type);
  if (!isInteger(dtype)) fail('ERR_ND_DTYPE', `${dtype.name} is not an integer dtype`);
  const bits = 8 * dtype.itemSize;
  const lowest = dtype.kind === 'signed' ? -(1n << BigInt(bits - 1)) : 0n;
  const [min, max] = [lowest, lowest + (1n << BigInt(bits)) - 1n].map(
    (limit) => (bits === 64 ? limit : Number(limit)) as ElementOf<D>,
  );
  return { bits, max, min, dtype: dtype.name as D };
});
