// The dtype that any number of arrays and scalars have in common.

import type { Complex, ComplexDType, DType, FloatDType, Scalar } from '../../../types/dtype.js';
import type { Common, DTypeOf, Promote } from '../../../types/promotion.js';
import type { DTypeInfo } from '../../core/dtype.js';
import { promoteAll } from '../../core/promotion.js';
import { dtypeOfScalar, isScalar } from '../../core/scalar.js';
import { commonDTypeOfAll, type Operand } from './operands.js';

type Inexact<D extends DType> = D extends FloatDType | ComplexDType ? D : 'bool';

/** Floats are promoted first, since int8 and uint8 both fit float16 but their int16 does not. */
type Fold<Xs, Floats extends DType, Seen extends DType[]> = Xs extends readonly [
  infer X,
  ...infer Rest,
]
  ? Fold<Rest, Promote<Floats, Inexact<DTypeOf<X>>>, [...Seen, DTypeOf<X>]>
  : Xs extends readonly []
    ? PromoteEach<Floats, Seen>
    : Xs extends readonly (infer X)[]
      ? PromoteEach<Floats, [...Seen, DTypeOf<X>, DTypeOf<X>]>
      : never;

type PromoteEach<D extends DType, Ds> = Ds extends [infer First extends DType, ...infer Rest]
  ? PromoteEach<Promote<D, First>, Rest>
  : D;

/** The dtype that a list of arrays has in common. */
export type Joined<Xs> = Fold<Xs, 'bool', []>;

type Weak = number | bigint | Complex;

/** Each dtype as an array of it, and each weak scalar as a bool, which promotes nothing. */
type Strong<Xs> = {
  [K in keyof Xs]: Xs[K] extends DType ? { dtype: Xs[K] } : Xs[K] extends Weak ? boolean : Xs[K];
};

type WithWeak<D extends DType, Xs> = Xs extends [infer X, ...infer Rest]
  ? WithWeak<X extends Weak ? Common<{ dtype: D }, X> : D, Rest>
  : Xs extends []
    ? D
    : DType;

export type ResultType<Xs extends unknown[]> = Xs[number] extends Scalar
  ? Joined<Xs>
  : WithWeak<Joined<Strong<Xs>>, Xs>;

type WithAnyWeak<D extends DType, X> = D | (X extends Weak ? Common<{ dtype: D }, X> : never);

/** The dtypes that a list may have in common, where each entry is one of the union `X`. */
export type ResultOfAny<X> = [X] extends [Scalar]
  ? Joined<X[]>
  : WithAnyWeak<Joined<Exclude<X, Weak>[]>, X>;

/** For a tuple or a list of any length. */
export type ResultOfList<Xs extends unknown[]> = number extends Xs['length']
  ? ResultOfAny<Xs[number]>
  : ResultType<Xs>;

/** Scalars are weak if there is an array among the operands. */
export function resultDType(operands: readonly Operand[]): DTypeInfo {
  return operands.every(isScalar)
    ? promoteAll(operands.map(dtypeOfScalar))
    : commonDTypeOfAll(operands);
}
