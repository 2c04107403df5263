import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const of: { [D in nd.DType]: nd.NDArray<D> };

typeOf(of.bool.item()).is<boolean>();
typeOf(of.uint8.item(0, 1)).is<number>();
typeOf(of.float16.item()).is<number>();
typeOf(of.int64.item()).is<bigint>();
typeOf(of.uint64.item()).is<bigint>();
typeOf(of.complex64.item().im).is<number>();
typeOf(of.int64.toNumber()).is<number>();

typeOf(of.bool.data).is<Uint8Array>();
typeOf(of.int8.data).is<Int8Array>();
typeOf(of.int16.data).is<Int16Array>();
typeOf(of.int32.data).is<Int32Array>();
typeOf(of.int64.data).is<BigInt64Array>();
typeOf(of.uint8.data).is<Uint8Array>();
typeOf(of.uint16.data).is<Uint16Array>();
typeOf(of.uint32.data).is<Uint32Array>();
typeOf(of.uint64.data).is<BigUint64Array>();
typeOf(of.float16.data).is<Uint16Array>();
typeOf(of.bfloat16.data).is<Uint16Array>();
typeOf(of.float32.data).is<Float32Array>();
typeOf(of.float64.data).is<Float64Array>();
typeOf(of.complex64.data).is<Float32Array>();
typeOf(of.complex128.data).is<Float64Array>();
export const copied: Float32Array = of.float32.toTypedArray();

typeOf(of.int8.dtype).is<'int8'>();
typeOf(of.int8.shape).is<readonly number[]>();
typeOf(of.int8.strides).is<readonly number[]>();
typeOf(of.int8.isPrivate).is<boolean>();
for (const row of of.int8) typeOf(row).is<nd.NDArray<'int8'>>();

// Any array is an `NDArray`, and the guard narrows to one.
export const general: nd.NDArray[] = [of.int8, of.complex64];
export const rankOf = (value: unknown): number => (nd.isNDArray(value) ? value.ndim : 0);

// @ts-expect-error dtypes are distinct, even where their elements are alike
export const other: nd.NDArray<'float64'> = of.float32;
// @ts-expect-error the shape is read-only
of.int8.shape[0] = 1;
// @ts-expect-error and so is the dtype
of.int8.dtype = 'int8';
// @ts-expect-error an index is a number
of.int8.item('0');
