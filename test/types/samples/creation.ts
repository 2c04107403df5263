import * as nd from 'stridewise';
import { typeOf } from './exact.js';

// The assertion itself tells these apart.
// @ts-expect-error another dtype
typeOf(nd.zeros([2])).is<nd.NDArray<'float32'>>();
// @ts-expect-error a wider type
typeOf(nd.zeros([2])).is<nd.NDArray>();
// @ts-expect-error `any`
typeOf(JSON.parse('0')).is<nd.NDArray<'float64'>>();

// With no dtype, numbers are float64 and bigints int64.
typeOf(nd.array([1, 2])).is<nd.NDArray<'float64'>>();
typeOf(nd.array([[1], [2]])).is<nd.NDArray<'float64'>>();
typeOf(nd.array(1)).is<nd.NDArray<'float64'>>();
typeOf(nd.array([1n])).is<nd.NDArray<'int64'>>();
typeOf(nd.array([true, false])).is<nd.NDArray<'bool'>>();
typeOf(nd.array([{ re: 1, im: 2 }])).is<nd.NDArray<'complex128'>>();
typeOf(nd.zeros([2, 3])).is<nd.NDArray<'float64'>>();
typeOf(nd.arange(5)).is<nd.NDArray<'float64'>>();
typeOf(nd.linspace(0, 1, 5)).is<nd.NDArray<'float64'>>();
typeOf(nd.eye(2)).is<nd.NDArray<'float64'>>();
typeOf(nd.full([2], 3)).is<nd.NDArray<'float64'>>();
typeOf(nd.full([2], 3n)).is<nd.NDArray<'int64'>>();
typeOf(nd.full([2], true)).is<nd.NDArray<'bool'>>();

// A typed array, or another array, gives its own.
typeOf(nd.asarray(new Float32Array(2))).is<nd.NDArray<'float32'>>();
typeOf(nd.asarray(new Uint8Array(2), { shape: [1, 2] })).is<nd.NDArray<'uint8'>>();
typeOf(nd.asarray(new Uint8ClampedArray(2))).is<nd.NDArray<'uint8'>>();
typeOf(nd.array(new BigUint64Array(2))).is<nd.NDArray<'uint64'>>();
typeOf(nd.zerosLike(nd.asarray(new Int16Array(2)))).is<nd.NDArray<'int16'>>();
typeOf(nd.fullLike(nd.asarray(new Int16Array(2)), 3)).is<nd.NDArray<'int16'>>();

// The option overrides both.
typeOf(nd.array([1], { dtype: 'int8' })).is<nd.NDArray<'int8'>>();
typeOf(nd.asarray(new Uint8Array(2), { dtype: 'float16' })).is<nd.NDArray<'float16'>>();
typeOf(nd.frombuffer(new Uint8Array(8), { dtype: 'complex64' })).is<nd.NDArray<'complex64'>>();
typeOf(nd.ones([2], { dtype: 'bfloat16', order: 'F' })).is<nd.NDArray<'bfloat16'>>();
typeOf(nd.arange(0, 5, 1, { dtype: 'int32' })).is<nd.NDArray<'int32'>>();
typeOf(nd.onesLike(nd.zeros([2]), { dtype: 'bool' })).is<nd.NDArray<'bool'>>();

// @ts-expect-error no such dtype
nd.zeros([2], { dtype: 'float' });
// @ts-expect-error no such order
nd.zeros([2], { order: 'K' });
// @ts-expect-error no such option
nd.zeros([2], { type: 'float32' });
// @ts-expect-error the dtype goes in the options
nd.zeros([2], 'float32');
// @ts-expect-error strings are not elements
nd.array(['1']);
// @ts-expect-error the declared type does not choose the dtype
export const mistaken: nd.NDArray<'float32'> = nd.zeros([2]);
