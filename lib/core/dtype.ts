import type { DType, TypedArray } from '../../types/dtype.js';
import { addon } from './addon.js';
import { fail, show } from './errors.js';

/** In the order of NumPy's `same_kind` casting: a kind may be cast to itself or a later one. */
export const KINDS = ['bool', 'unsigned', 'signed', 'float', 'complex'] as const;
export type Kind = (typeof KINDS)[number];

interface TypedArrayClass {
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): TypedArray;
  readonly BYTES_PER_ELEMENT: number;
  readonly name: string;
}

export interface DTypeInfo {
  readonly name: DType;
  /** The addon's number for it. */
  readonly code: number;
  readonly kind: Kind;
  readonly itemSize: number;
  readonly TypedArray: TypedArrayClass;
}

function define(name: DType, kind: Kind, TypedArray: TypedArrayClass): DTypeInfo {
  const itemSize = TypedArray.BYTES_PER_ELEMENT * (kind === 'complex' ? 2 : 1);
  return { name, code: addon.dtypes.indexOf(name), kind, itemSize, TypedArray };
}

/** Smallest first, which is the order that promotion searches. */
export const dtypes: Readonly<Record<DType, DTypeInfo>> = {
  bool: define('bool', 'bool', Uint8Array),
  int8: define('int8', 'signed', Int8Array),
  uint8: define('uint8', 'unsigned', Uint8Array),
  int16: define('int16', 'signed', Int16Array),
  uint16: define('uint16', 'unsigned', Uint16Array),
  int32: define('int32', 'signed', Int32Array),
  uint32: define('uint32', 'unsigned', Uint32Array),
  int64: define('int64', 'signed', BigInt64Array),
  uint64: define('uint64', 'unsigned', BigUint64Array),
  float16: define('float16', 'float', Uint16Array),
  bfloat16: define('bfloat16', 'float', Uint16Array),
  float32: define('float32', 'float', Float32Array),
  float64: define('float64', 'float', Float64Array),
  complex64: define('complex64', 'complex', Float32Array),
  complex128: define('complex128', 'complex', Float64Array),
};

export function isInteger(dtype: DTypeInfo): boolean {
  return dtype.kind === 'signed' || dtype.kind === 'unsigned';
}

export function isInexact(dtype: DTypeInfo): boolean {
  return dtype.kind === 'float' || dtype.kind === 'complex';
}

export function isHalf(dtype: DTypeInfo): boolean {
  return dtype.kind === 'float' && dtype.itemSize === 2;
}

export function requireReal(dtype: DTypeInfo, what = 'the array'): void {
  if (dtype.kind === 'complex') fail('ERR_ND_DTYPE', `${what} must be real, got ${dtype.name}`);
}

const BY_NAME = new Map<unknown, DTypeInfo>(Object.entries(dtypes));

export function toDType(name: unknown): DTypeInfo {
  const dtype = BY_NAME.get(name);
  if (dtype !== undefined) return dtype;
  return fail(
    'ERR_ND_DTYPE',
    `${show(name)} is not a dtype; use ${Object.keys(dtypes).join(', ')}`,
  );
}

export function toOptionalDType(name: unknown): DTypeInfo | undefined {
  return name === undefined ? undefined : toDType(name);
}

const BY_TYPED_ARRAY = new Map<string, DTypeInfo>([
  ...Object.values(dtypes)
    .filter((dtype) => isInteger(dtype) || dtype === dtypes.float32 || dtype === dtypes.float64)
    .map((dtype): [string, DTypeInfo] => [dtype.TypedArray.name, dtype]),
  ['Uint8ClampedArray', dtypes.uint8],
  ['Float16Array', dtypes.float16],
]);

/** Uses the class's name, since `instanceof` fails for a typed array from another `vm` context. */
export function dtypeOfTypedArray(values: TypedArray): DTypeInfo {
  const tag = values[Symbol.toStringTag];
  return BY_TYPED_ARRAY.get(tag) ?? fail('ERR_ND_DTYPE', `no dtype matches a ${show(tag)}`);
}
