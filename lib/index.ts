import './methods.js';

export type { SimdLevel } from '../types/addon.js';
export type {
  Complex,
  ComplexDType,
  DType,
  ElementOf,
  FloatDType,
  FreshTypedArrayOf,
  IntegerDType,
  Nested,
  Scalar,
  TypedArray,
  TypedArrayOf,
} from '../types/dtype.js';
export type { DTypeOf, Promote } from '../types/promotion.js';
export type { ErrorCode } from './core/errors.js';
export { type ArrayLike, type Integers, isNDArray, NDArray } from './core/ndarray.js';
export type { Order } from './core/shape.js';
export * as fft from './fft/index.js';
export * from './io/index.js';
export * as linalg from './linalg/index.js';
export type { MemoryInfo } from './memory/pool.js';
export {
  type BinaryOpName,
  broadcastAlong,
  type TensorsAlongDimension,
  tensorAlongDimension,
  tensorsAlongDimension,
} from './ops/along-dimension.js';
export * from './ops/arithmetic.js';
export { expandDims, matrixTranspose, permuteDims, squeeze, transpose } from './ops/axes.js';
export * from './ops/binary-math.js';
export * from './ops/bitwise.js';
export { broadcastArrays, broadcastShapes, broadcastTo } from './ops/broadcast.js';
export {
  equal,
  greater,
  greaterEqual,
  isclose,
  less,
  lessEqual,
  notEqual,
} from './ops/comparison.js';
export { type Compiled, compile } from './ops/compile.js';
export {
  diagonal,
  eye,
  identity,
  matrixBandPart,
  matrixDiag,
  matrixDiagPart,
  matrixSetDiag,
} from './ops/diagonal.js';
export * from './ops/division.js';
export * from './ops/dtypes/index.js';
export { expect } from './ops/expect.js';
export * from './ops/extrema.js';
export {
  empty,
  emptyLike,
  full,
  fullLike,
  ones,
  onesLike,
  zeros,
  zerosLike,
} from './ops/filled.js';
export { array, asarray, astype, copy, frombuffer } from './ops/from-values.js';
export type { Flat } from './ops/indexing/flat.js';
export * from './ops/indexing/index.js';
export { keep, memory, scope, trim } from './ops/lifetime.js';
export * from './ops/math/index.js';
export * from './ops/models/index.js';
export { offload } from './ops/offload.js';
export * from './ops/power.js';
export * from './ops/products/index.js';
export { arange, linspace } from './ops/ranges.js';
export * from './ops/reductions/index.js';
export { flatten, ravel, reshape } from './ops/reshape.js';
export { roll } from './ops/roll.js';
export { getNumThreads, type Info, info, setNumThreads } from './ops/settings.js';
export * from './ops/shape/index.js';
export { sharesMemory } from './ops/shares-memory.js';
export * from './ops/signal/index.js';
export * from './ops/sorting/index.js';
export { tile } from './ops/tile.js';
export { where } from './ops/where.js';
export * as random from './random/index.js';
export * as testing from './testing/index.js';
