import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const x: { [D in nd.DType]: nd.NDArray<D> };
declare const count: number;

typeOf(nd.special.gamma(x.uint8)).is<nd.NDArray<'float64'>>();
typeOf(nd.special.ndtr(0.5)).is<nd.NDArray<'float64'>>();
typeOf(x.float32.i0().sinc()).is<nd.NDArray<'float32'>>();
typeOf(nd.special.stdtr(count, x.float32)).is<nd.NDArray<'float32'>>();
typeOf(nd.special.zeta(x.float32)).is<nd.NDArray<'float32'>>();
typeOf(nd.special.zeta(2, x.float32)).is<nd.NDArray<'float32'>>();
typeOf(nd.special.zeta(x.float32, { dtype: 'float64' })).is<nd.NDArray<'float64'>>();
typeOf(nd.special.betainc(2, 0.5, x.float32)).is<nd.NDArray<'float32'>>();
typeOf(nd.special.betainc(x.int32, 2, x.float32)).is<nd.NDArray<'float64'>>();

typeOf(x.int8.frexp().mantissa).is<nd.NDArray<'float16'>>();
typeOf(x.float32.frexp().exponent).is<nd.NDArray<'int32'>>();
typeOf(x.float32.ldexp(x.int64)).is<nd.NDArray<'float32'>>();
typeOf(nd.modf([1.5]).integral).is<nd.NDArray<'float64'>>();
typeOf(x.uint8.divmod(3).quotient).is<nd.NDArray<'uint8'>>();
typeOf(x.float32.floatPower(2)).is<nd.NDArray<'float64'>>();
typeOf(nd.floatPower(x.complex64, 2)).is<nd.NDArray<'complex128'>>();
typeOf(x.complex64.realIfClose()).is<nd.NDArray<'complex64' | 'float32'>>();
