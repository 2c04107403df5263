// The instruction seam. A primitive's lowering allocates its results and emits instructions, and
// never touches their memory itself, so the same code runs eagerly or is recorded to run later.

import type { TypedArray } from '../../types/dtype.js';
import type { DTypeInfo } from '../core/dtype.js';
import { type Order, packedStrides, type Shape, sizeOf } from '../core/shape.js';
import type { Storage } from '../core/storage.js';
import { View } from '../core/view.js';
import { track } from '../memory/scope.js';
import { BufferStorage } from '../memory/storage.js';
import {
  LEAST_DEFERRED_SIZE,
  reduceDeferred,
  runOrDefer,
  storageForResult,
} from './deferral/index.js';
import { runEagerly } from './eager.js';
import type { Kernel } from './kernel.js';

/** Takes the instructions in place of the addon. */
export interface Recorder {
  /** With `values`, a constant, which can be read until an instruction writes it. */
  allocate(byteLength: number, values?: Storage): Storage;
  owns(storage: Storage): boolean;
  /** Whether what a preparing kernel makes of this storage lasts from one run to the next. */
  keepsPrepared(storage: Storage): boolean;
  /** An op has read the typed array's elements as plain numbers, such as a shape. */
  noteNumbers(values: TypedArray): void;
  record(
    kernel: Kernel<never>,
    outputs: readonly View[],
    inputs: readonly View[],
    params: readonly number[],
  ): void;
}

export const seam: { recorder: Recorder | undefined } = { recorder: undefined };

export function emit(kernel: Kernel, outputs: readonly View[], inputs: readonly View[]): void;
export function emit<P>(
  kernel: Kernel<P>,
  outputs: readonly View[],
  inputs: readonly View[],
  parameters: NoInfer<P>,
): void;
export function emit<P>(
  kernel: Kernel<P>,
  outputs: readonly View[],
  inputs: readonly View[],
  parameters?: P,
): void {
  if (seam.recorder === undefined) runEagerly(kernel, outputs, inputs, parameters);
  else seam.recorder.record(kernel, outputs, inputs, kernel.encode(parameters as P));
}

/** Emits a copy or an elementwise instruction, which outside a recording may be deferred. */
export function emitElementwise(kernel: Kernel, output: View, inputs: readonly View[]): void {
  if (output.size < LEAST_DEFERRED_SIZE || seam.recorder !== undefined) {
    emit(kernel, [output], inputs);
  } else runOrDefer(kernel, output, inputs);
}

/** Emits a reduction, which outside a recording may compute a deferred input as it goes. */
export function emitReduction<P>(
  kernel: Kernel<P>,
  output: View,
  inputs: readonly View[],
  parameters: P,
): void {
  const mayFuse = inputs[0].size >= LEAST_DEFERRED_SIZE && seam.recorder === undefined;
  if (mayFuse && inputs.length === 1) reduceDeferred(kernel, output, inputs[0], parameters);
  else emit(kernel, [output], inputs, parameters);
}

function packedView(
  storage: Storage,
  shape: Shape,
  size: number,
  dtype: DTypeInfo,
  order?: Order,
): View {
  return new View(track(storage), dtype, shape, packedStrides(shape, order), 0, true, size);
}

/** A packed view of a whole new storage, which is released with the op unless it is wrapped. */
export function denseView(storage: Storage, shape: Shape, dtype: DTypeInfo, order?: Order): View {
  return packedView(storage, shape, sizeOf(shape), dtype, order);
}

/** Uninitialised memory for instructions to write, every element of it. */
export function allocate(shape: Shape, dtype: DTypeInfo, order?: Order): View {
  const size = sizeOf(shape);
  const byteLength = size * dtype.itemSize;
  const storage = seam.recorder?.allocate(byteLength) ?? storageForResult(size, byteLength);
  return packedView(storage, shape, size, dtype, order);
}

/** Uninitialised memory for JavaScript to write now; a recording reads it as a constant. */
export function allocateConstant(shape: Shape, dtype: DTypeInfo): View {
  const size = sizeOf(shape);
  const values = BufferStorage.take(size * dtype.itemSize);
  const storage = seam.recorder?.allocate(values.byteLength, values) ?? values;
  return packedView(storage, shape, size, dtype);
}
