import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const of: { [D in nd.DType]: nd.NDArray<D> };
declare const unknownNumber: number;
declare const either: nd.NDArray<'float32' | 'float64'>;
declare const anyArray: nd.NDArray;

typeOf(nd.add(of.uint8, of.int8)).is<nd.NDArray<'int16'>>();
typeOf(nd.add(of.uint64, of.int64)).is<nd.NDArray<'float64'>>();
typeOf(nd.add(of.bfloat16, of.float16)).is<nd.NDArray<'float32'>>();
typeOf(nd.divide(of.int32, of.int32)).is<nd.NDArray<'float64'>>();
typeOf(nd.isclose(of.float32, 1, { rtol: 1e-3 })).is<nd.NDArray<'bool'>>();
typeOf(nd.logicalAnd(of.float32, of.int8)).is<nd.NDArray<'bool'>>();

// Scalars are weak.
typeOf(nd.multiply(of.uint8, 2)).is<nd.NDArray<'uint8'>>();
typeOf(nd.multiply(of.int8, -2)).is<nd.NDArray<'int8'>>();
typeOf(nd.multiply(of.uint8, 0.5)).is<nd.NDArray<'float64'>>();
typeOf(nd.multiply(of.uint8, 1e-7)).is<nd.NDArray<'float64'>>();
typeOf(nd.multiply(of.uint8, 1e21)).is<nd.NDArray<'float64'>>();
typeOf(nd.multiply(of.float32, 0.5)).is<nd.NDArray<'float32'>>();
typeOf(nd.multiply(of.float32, unknownNumber)).is<nd.NDArray<'float32'>>();
typeOf(nd.multiply(of.uint8, unknownNumber).dtype).is<'uint8' | 'float64'>();
typeOf(nd.add(1, 2)).is<nd.NDArray<'float64'>>();

// Lists and typed arrays are not.
typeOf(nd.add(of.float32, [1, 2])).is<nd.NDArray<'float64'>>();
typeOf(nd.add(of.uint8, new Int8Array(2))).is<nd.NDArray<'int16'>>();

// Unions distribute, and an array of unknown dtype is accepted.
typeOf(nd.add(either, of.float32).dtype).is<'float32' | 'float64'>();
typeOf(nd.add(anyArray, anyArray).dtype).is<nd.DType>();
typeOf(nd.less(anyArray, 1)).is<nd.NDArray<'bool'>>();
export const doubled = <D extends nd.DType>(x: nd.NDArray<D>): nd.NDArray => x.add(x);

// `out` is what comes back.
typeOf(nd.add(of.float32, of.float32, { out: of.float64 })).is<nd.NDArray<'float64'>>();
typeOf(of.float32.add(1, { out: of.float32 })).is<nd.NDArray<'float32'>>();

// Methods and `broadcastAlong` follow the functions.
typeOf(of.uint8.multiply(2).add(of.int8).divide(3)).is<nd.NDArray<'float64'>>();
typeOf(of.uint8.astype('float32').subtract(0.5).pow(2)).is<nd.NDArray<'float32'>>();
typeOf(of.uint8.greater(300)).is<nd.NDArray<'bool'>>();
typeOf(nd.broadcastAlong('add', of.uint8, of.float32, 1)).is<nd.NDArray<'float32'>>();
typeOf(nd.broadcastAlong('less', of.uint8, of.float32, [0, 1])).is<nd.NDArray<'bool'>>();

// @ts-expect-error no such op
nd.broadcastAlong('plus', of.uint8, of.uint8, 1);
// @ts-expect-error an operand is missing
nd.add(of.uint8);
// @ts-expect-error a string is no operand
of.uint8.add('1');
// @ts-expect-error `out` is an array
nd.add(of.float32, 1, { out: new Float32Array(2) });
// @ts-expect-error only isclose has tolerances
nd.add(of.float32, 1, { rtol: 1e-3 });
