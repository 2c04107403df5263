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
export { vmap } from './batching/vmap.js';
export type { ErrorCode } from './core/errors.js';
export { type ArrayLike, type Integers, isNDArray, NDArray } from './core/ndarray.js';
export type { Order } from './core/shape.js';
export * from './derivatives/index.js';
export * as fft from './fft/index.js';
export * as image from './image/index.js';
export * from './io/index.js';
export * as linalg from './linalg/index.js';
export type { MemoryInfo } from './memory/pool.js';
export * as nn from './nn/index.js';
export type { PackedWeight } from './nn/weight.js';
export * from './ops/bits/index.js';
export * from './ops/creation/index.js';
export * from './ops/dtypes/index.js';
export * from './ops/elementwise/index.js';
export type { Flat } from './ops/indexing/flat.js';
export * from './ops/indexing/index.js';
export { evaluate } from './ops/memory/evaluate.js';
export { keep, memory, scope, trim } from './ops/memory/lifetime.js';
export { mayShareMemory, sharesMemory } from './ops/memory/shares-memory.js';
export * from './ops/models/index.js';
export * from './ops/products/index.js';
export * from './ops/reductions/index.js';
export * from './ops/search/index.js';
export { getNumThreads, type Info, info, setNumThreads } from './ops/settings/index.js';
export * from './ops/shape/index.js';
export * from './ops/signal/index.js';
export * from './ops/sorting/index.js';
export * as ufunc from './ops/ufuncs/index.js';
export { expect } from './ops/values/expect.js';
export {
  getPrintOptions,
  type PrintOptions,
  setPrintOptions,
} from './ops/values/print/options.js';
export { array2string } from './ops/values/print/text.js';
export * as optim from './optim/index.js';
export * as optimize from './optimize/index.js';
export * from './polynomial/index.js';
export * as random from './random/index.js';
export * as signal from './signal/index.js';
export * as special from './special/index.js';
export * as testing from './testing/index.js';
export { type Compiled, compile } from './transforms/compile.js';
export { offload } from './transforms/offload.js';
