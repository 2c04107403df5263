import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const f16: nd.NDArray<'float16'>;
declare const f32: nd.NDArray<'float32'>;
declare const i8: nd.NDArray<'int8'>;
declare const u8: nd.NDArray<'uint8'>;
declare const c64: nd.NDArray<'complex64'>;

typeOf(f32.matmul(i8)).is<nd.NDArray<'float32'>>();
typeOf(nd.matmul(i8, u8, { out: f32 })).is<nd.NDArray<'float32'>>();
typeOf(nd.kron(i8, u8)).is<nd.NDArray<'int16'>>();
typeOf(nd.einsum('i,i,i', i8, u8, f16)).is<nd.NDArray<'float16'>>();
typeOf(nd.einsum('i,i', i8, i8, { dtype: 'int32' })).is<nd.NDArray<'int32'>>();
typeOf(nd.cov(f32)).is<nd.NDArray<'float64'>>();
typeOf(nd.corrcoef(f32, { y: c64 })).is<nd.NDArray<'complex128'>>();

typeOf(nd.linalg.solve(f32, i8)).is<nd.NDArray<'float64'>>();
typeOf(nd.linalg.inv(f16)).is<nd.NDArray<'float32'>>();
typeOf(nd.linalg.svd(c64).S).is<nd.NDArray<'float32'>>();
typeOf(nd.linalg.eig(f32).eigenvalues).is<nd.NDArray<'complex64'>>();
typeOf(nd.linalg.qr(f32, { mode: 'r' })).is<nd.NDArray<'float32'>>();
typeOf(nd.linalg.norm(f16)).is<nd.NDArray<'float16'>>();
typeOf(nd.linalg.matrixPower(i8, 2)).is<nd.NDArray<'int8'>>();
typeOf(nd.linalg.matrixPower(i8, -2)).is<nd.NDArray<'float64'>>();
typeOf(nd.linalg.lu(c64).P).is<nd.NDArray<'float32'>>();
typeOf(nd.linalg.lu(c64, { pIndices: true }).P).is<nd.NDArray<'int64'>>();
typeOf(nd.linalg.solveTriangular(f32, c64)).is<nd.NDArray<'complex64'>>();
typeOf(nd.linalg.expm(i8)).is<nd.NDArray<'float64'>>();
typeOf(nd.linalg.multiDot([i8, u8, f16])).is<nd.NDArray<'float16'>>();
typeOf(nd.matvec(i8, i8, { dtype: 'int32' })).is<nd.NDArray<'int32'>>();

typeOf(nd.polyfit(f32, i8, 1)).is<nd.NDArray<'float64'>>();
typeOf(nd.polyfit(f32, c64, 1, { cov: true }).covariance).is<nd.NDArray<'complex128'>>();
typeOf(nd.polyfit(f32, f32, 1, { full: true }).rank).is<nd.NDArray<'int64'>>();
typeOf(nd.polyval(f32, i8)).is<nd.NDArray<'float32'>>();
typeOf(nd.polyder(i8)).is<nd.NDArray<'int64'>>();
typeOf(nd.polyint(f32, { k: c64 })).is<nd.NDArray<'complex128'>>();
typeOf(nd.polydiv(f32, i8).quotient).is<nd.NDArray<'float64'>>();
typeOf(nd.roots(f32)).is<nd.NDArray<'complex64'>>();

typeOf(nd.matmul(i8, i8, { dtype: 'int32' })).is<nd.NDArray<'int32'>>();
typeOf(i8.dot(u8, { dtype: 'float32' })).is<nd.NDArray<'float32'>>();
typeOf(nd.vecdot(i8, i8, { dtype: 'int64' })).is<nd.NDArray<'int64'>>();
typeOf(nd.tensordot(i8, i8, { dtype: 'int32' })).is<nd.NDArray<'int32'>>();
typeOf(nd.quantized.matmul({ values: i8, scale: 1 }, { values: u8, scale: 1 })).is<
  nd.NDArray<'float32'>
>();
typeOf(nd.nearest(f32, i8, 3).values).is<nd.NDArray<'float32'>>();
typeOf(nd.nearest([1, 2], f32, 3).values).is<nd.NDArray<'float64'>>();
typeOf(nd.nearest(u8, u8, 3, { metric: 'hamming' }).values).is<nd.NDArray<'int32'>>();
typeOf(nd.nearest(f32, f32, 3).indices).is<nd.NDArray<'int64'>>();
