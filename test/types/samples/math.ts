import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const x: { [D in nd.DType]: nd.NDArray<D> };

// Each rule of a unary op, as a function and as a method.
typeOf(nd.exp(x.float32)).is<nd.NDArray<'float32'>>();
typeOf(nd.exp(x.uint8)).is<nd.NDArray<'float16'>>();
typeOf(x.int32.sqrt().tanh()).is<nd.NDArray<'float64'>>();
typeOf(nd.sin([1, 2])).is<nd.NDArray<'float64'>>();
typeOf(x.complex64.abs()).is<nd.NDArray<'float32'>>();
typeOf(x.int8.floor()).is<nd.NDArray<'int8'>>();
typeOf(x.bool.square()).is<nd.NDArray<'int8'>>();
typeOf(x.float64.isnan().logicalNot()).is<nd.NDArray<'bool'>>();
typeOf(x.uint8.log({ dtype: 'float32' })).is<nd.NDArray<'float32'>>();
typeOf(nd.log(x.float32, { out: x.float64 })).is<nd.NDArray<'float64'>>();
typeOf(nd.bitwiseCount(x.int64)).is<nd.NDArray<'uint8'>>();
typeOf(x.bool.bitwiseCount({ out: x.int32 })).is<nd.NDArray<'int32'>>();

typeOf(nd.packbits(x.float32.greater(0), { axis: 1 })).is<nd.NDArray<'uint8'>>();
typeOf(x.int32.packbits().unpackbits({ count: -3 })).is<nd.NDArray<'uint8'>>();
typeOf(x.uint8.unpackbits({ out: x.float32 })).is<nd.NDArray<'float32'>>();
// @ts-expect-error not an order of bits
x.bool.packbits({ bitorder: 'middle' });

typeOf(nd.clip(x.uint8, 0, 255)).is<nd.NDArray<'uint8'>>();
typeOf(x.uint8.clip(0.5, null)).is<nd.NDArray<'float64'>>();
typeOf(x.float32.clip(0)).is<nd.NDArray<'float32'>>();
typeOf(x.uint8.clip(0.5, x.float32)).is<nd.NDArray<'float32'>>();
typeOf(x.uint8.clip(x.int8, 100)).is<nd.NDArray<'int16'>>();
typeOf(x.float32.round(2)).is<nd.NDArray<'float32'>>();
typeOf(nd.round(x.float32, { out: x.float64 })).is<nd.NDArray<'float64'>>();
typeOf(x.float16.nanToNum({ nan: 1 })).is<nd.NDArray<'float16'>>();
typeOf(x.complex128.real()).is<nd.NDArray<'float64'>>();
typeOf(x.complex64.angle({ deg: true })).is<nd.NDArray<'float32'>>();
typeOf(x.bfloat16.gelu({ approximate: 'tanh' })).is<nd.NDArray<'bfloat16'>>();
// @ts-expect-error not an approximation
x.float32.gelu({ approximate: 'fast' });

typeOf(x.int32.gcd(6)).is<nd.NDArray<'int32'>>();
typeOf(nd.broadcastAlong('heaviside', x.int16, x.int16, 0)).is<nd.NDArray<'float32'>>();
typeOf(nd.broadcastAlong('fmax', x.int16, x.int16, 0)).is<nd.NDArray<'int16'>>();
