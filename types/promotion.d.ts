// NumPy 2's promotion at the level of types. lib/core/promotion.ts does the same at run time.

import type {
  Complex,
  ComplexDType,
  DType,
  FloatDType,
  IntegerDType,
  Scalar,
  TypedArray,
} from './dtype.js';

/** What the types below need of an NDArray. */
interface HasDType<D extends DType> {
  readonly dtype: D;
}

/** The dtypes to which each casts safely. */
interface Holders {
  bool: DType;
  int8: 'int8' | Holders['int16'] | FloatDType;
  uint8: 'uint8' | Holders['int16' | 'uint16'] | FloatDType;
  int16: 'int16' | Holders['int32' | 'float32'];
  uint16: 'uint16' | Holders['int32' | 'uint32' | 'float32'];
  int32: 'int32' | Holders['int64'];
  uint32: 'uint32' | Holders['int64' | 'uint64'];
  int64: 'int64' | Holders['float64'];
  uint64: 'uint64' | Holders['float64'];
  float16: 'float16' | Holders['float32'];
  bfloat16: 'bfloat16' | Holders['float32'];
  float32: 'float32' | 'float64' | ComplexDType;
  float64: 'float64' | 'complex128';
  complex64: ComplexDType;
  complex128: 'complex128';
}

type Narrowest<Among, Order = SmallestFirst> = Order extends [
  infer First extends DType,
  ...infer Rest,
]
  ? First extends Among
    ? First
    : Narrowest<Among, Rest>
  : never;

type SmallestFirst = [
  ...['bool', 'int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'],
  ...['float16', 'bfloat16', 'float32', 'float64', 'complex64', 'complex128'],
];

/** The dtype that two arrays are computed in. */
export type Promote<A extends DType, B extends DType> = A extends DType
  ? B extends DType
    ? Narrowest<Holders[A] & Holders[B]>
    : never
  : never;

type DTypeOfTypedArray<X extends TypedArray> = {
  Int8Array: 'int8';
  Int16Array: 'int16';
  Int32Array: 'int32';
  BigInt64Array: 'int64';
  Uint8Array: 'uint8';
  Uint8ClampedArray: 'uint8';
  Uint16Array: 'uint16';
  Uint32Array: 'uint32';
  BigUint64Array: 'uint64';
  Float32Array: 'float32';
  Float64Array: 'float64';
}[X[typeof Symbol.toStringTag]];

type DTypeOfScalar<X> = X extends number
  ? 'float64'
  : X extends bigint
    ? 'int64'
    : X extends boolean
      ? 'bool'
      : 'complex128';

/** `Depth` ends the search in recursive types. */
type FindDType<X, Depth extends 0[] = []> =
  X extends HasDType<infer D extends DType>
    ? D
    : X extends Scalar
      ? DTypeOfScalar<X>
      : X extends TypedArray
        ? DTypeOfTypedArray<X>
        : X extends readonly never[]
          ? 'float64'
          : X extends readonly (infer Element)[]
            ? Depth['length'] extends 8
              ? never
              : FindDType<Element, [...Depth, 0]>
            : never;

type WithInteger<D extends DType> = D extends 'bool' ? 'int64' : D;
type WithFloat<D extends DType> = D extends 'bool' | IntegerDType ? 'float64' : D;
type DropFour<S> = S extends `${infer _1}${infer _2}${infer _3}${infer _4}${infer Rest}`
  ? Rest
  : never;
type IfSixteenLong<S, Then> = [DropFour<DropFour<DropFour<DropFour<S>>>>] extends [never]
  ? never
  : Then;

/** Only a literal tells whether a number is whole, and only a short one that it is safe. */
type WithNumber<D extends DType, N extends number> = number extends N
  ? WithInteger<D> | WithFloat<D>
  : `${N}` extends `${bigint}`
    ? WithInteger<D> | IfSixteenLong<`${N}`, WithFloat<D>>
    : WithFloat<D>;

type WithScalar<D extends DType, S> = S extends number
  ? WithNumber<D, S>
  : S extends bigint
    ? WithInteger<D>
    : Promote<WithFloat<D>, 'complex64'>;

type Weak = number | bigint | Complex;

type FindCommon<A, B> = A extends Weak
  ? B extends Weak | boolean
    ? Promote<DTypeOf<A>, DTypeOf<B>>
    : WithScalar<DTypeOf<B>, A>
  : B extends Weak
    ? A extends boolean
      ? Promote<'bool', DTypeOf<B>>
      : WithScalar<DTypeOf<A>, B>
    : Promote<DTypeOf<A>, DTypeOf<B>>;

/** The narrowest float that holds a dtype. */
export type FloatOf<D extends DType> = D extends 'bool' | IntegerDType ? Promote<D, 'float16'> : D;

/** The dtype of a complex dtype's parts. */
export type RealOf<D extends DType> = D extends 'complex64'
  ? 'float32'
  : D extends 'complex128'
    ? 'float64'
    : D;

/** An elementwise op's result, by its rule (see lib/ops/elementwise/binary.ts) and its operands' dtype. */
export interface Results<D extends DType> {
  same: D;
  noBool: Exclude<D, 'bool'>;
  numeric: D extends 'bool' ? 'int8' : D;
  quotient: WithFloat<D>;
  float: FloatOf<D>;
  comparison: 'bool';
  logical: 'bool';
}

export type Rule = keyof Results<DType>;

type CommonFloat<A extends DType, B extends DType> = A extends IntegerDType
  ? B extends IntegerDType
    ? Promote<FloatOf<A>, FloatOf<B>>
    : FloatOf<Promote<A, B>>
  : FloatOf<Promote<A, B>>;

type FindResult<R extends Rule, A, B> = [R, Extract<A | B, Weak>] extends ['float', never]
  ? CommonFloat<DTypeOf<A>, DTypeOf<B>>
  : Results<Common<A, B>>[R];

/**
 * Shows at a glance that a computed type is a dtype. Otherwise the checker proves it for every
 * declaration, by trying each pair of operand types, which takes it most of a minute.
 */
type Settled<T> = [T] extends [infer D extends DType] ? D : never;

/** The dtype of the array that a value stands for. */
export type DTypeOf<X> = Settled<FindDType<X>>;

/** The dtype that two operands have in common; beside an array, a scalar is weak. */
export type Common<A, B> = Settled<FindCommon<A, B>>;

export type BinaryResult<R extends Rule, A, B> = Settled<FindResult<R, A, B>>;
