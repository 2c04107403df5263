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
  empty,
  emptyLike,
  full,
  fullLike,
  ones,
  onesLike,
  zeros,
  zerosLike,
} from './ops/creation/filled.js';
export { array, asarray, astype, copy, frombuffer } from './ops/creation/from-values.js';
export { arange, linspace } from './ops/creation/ranges.js';
export * from './ops/dtypes/index.js';
export * from './ops/elementwise/arithmetic.js';
export * from './ops/elementwise/binary-math.js';
export * from './ops/elementwise/bitwise.js';
export {
  equal,
  greater,
  greaterEqual,
  isclose,
  less,
  lessEqual,
  notEqual,
} from './ops/elementwise/comparison.js';
export * from './ops/elementwise/division.js';
export * from './ops/elementwise/extrema.js';
export * from './ops/elementwise/index.js';
export * from './ops/elementwise/power.js';
export { where } from './ops/elementwise/where.js';
export type { Flat } from './ops/indexing/flat.js';
export * from './ops/indexing/index.js';
export { keep, memory, scope, trim } from './ops/memory/lifetime.js';
export { sharesMemory } from './ops/memory/shares-memory.js';
export * from './ops/models/index.js';
export * from './ops/products/index.js';
export * from './ops/reductions/index.js';
export { getNumThreads, type Info, info, setNumThreads } from './ops/settings/index.js';
export {
  type BinaryOpName,
  broadcastAlong,
  type TensorsAlongDimension,
  tensorAlongDimension,
  tensorsAlongDimension,
} from './ops/shape/along-dimension.js';
export { expandDims, matrixTranspose, permuteDims, squeeze, transpose } from './ops/shape/axes.js';
export { broadcastArrays, broadcastShapes, broadcastTo } from './ops/shape/broadcast.js';
export {
  diagonal,
  eye,
  identity,
  matrixBandPart,
  matrixDiag,
  matrixDiagPart,
  matrixSetDiag,
} from './ops/shape/diagonal.js';
export * from './ops/shape/index.js';
export { flatten, ravel, reshape } from './ops/shape/reshape.js';
export { roll } from './ops/shape/roll.js';
export { tile } from './ops/shape/tile.js';
export * from './ops/signal/index.js';
export * from './ops/sorting/index.js';
export { expect } from './ops/values/expect.js';
export * as random from './random/index.js';
export * as testing from './testing/index.js';
export { type Compiled, compile } from './transforms/compile.js';
export { offload } from './transforms/offload.js';
