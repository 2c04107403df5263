export type SignedDType = 'int8' | 'int16' | 'int32' | 'int64';
export type UnsignedDType = 'uint8' | 'uint16' | 'uint32' | 'uint64';
export type IntegerDType = SignedDType | UnsignedDType;
export type FloatDType = 'float16' | 'bfloat16' | 'float32' | 'float64';
export type ComplexDType = 'complex64' | 'complex128';

/** The type of an array's elements. */
export type DType = 'bool' | IntegerDType | FloatDType | ComplexDType;

export interface Complex {
  re: number;
  im: number;
}

export type Scalar = boolean | number | bigint | Complex;

interface Elements {
  bool: boolean;
  int8: number;
  int16: number;
  int32: number;
  int64: bigint;
  uint8: number;
  uint16: number;
  uint32: number;
  uint64: bigint;
  float16: number;
  bfloat16: number;
  float32: number;
  float64: number;
  complex64: Complex;
  complex128: Complex;
}

interface TypedArrays {
  bool: Uint8Array;
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  uint64: BigUint64Array;
  float16: Uint16Array;
  bfloat16: Uint16Array;
  float32: Float32Array;
  float64: Float64Array;
  complex64: Float32Array;
  complex128: Float64Array;
}

/** One element as a JavaScript value. */
export type ElementOf<D extends DType> = Elements[D];

/** The typed array that holds a dtype: bits for the half types, interleaved parts for complex. */
export type TypedArrayOf<D extends DType> = TypedArrays[D];

/**
 * A `TypedArrayOf<D>` that fills an `ArrayBuffer` of its own, so `Blob` and the like accept it.
 * `Float32Array<ArrayBuffer>` would say so too, but only from TypeScript 5.7 on, and a variable
 * that got its type from one could not be given any other `Float32Array`.
 */
export type FreshTypedArrayOf<D extends DType> = TypedArrayOf<D> & {
  // biome-ignore lint/suspicious/noExplicitAny: No other type is assignable in both directions.
  readonly buffer: any;
  // biome-ignore lint/suspicious/noExplicitAny: Calls go to the typed array's own overload.
  subarray(begin?: number, end?: number): any;
};

export type TypedArray = TypedArrays[DType] | Uint8ClampedArray;

/** An element, for rank 0, or lists of them as deep as the rank. */
export type Nested<T> = T | Nested<T>[];

type ListsByRank<T> = [T, T[], T[][], T[][][], T[][][][], T[][][][][], T[][][][][][]];

/** Lists exactly `N` deep, where `N` is a literal up to 6. */
export type NestedOfRank<T, N extends number> = [...ListsByRank<T>, ...Nested<T>[]][N];
