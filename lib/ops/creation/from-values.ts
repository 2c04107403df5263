// Arrays from values that the user already has.

import { types } from 'node:util';
import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { dtypes, toDType, toOptionalDType } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import { type ArrayLike, type Integers, isNDArray, type NDArray } from '../../core/ndarray.js';
import type { Order } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { BufferStorage } from '../../memory/storage.js';
import { REINTERPRET } from '../../primitives/shape/reinterpret.js';
import { overBuffer } from '../../primitives/support/constants.js';
import { castTo, copyOf } from '../../primitives/support/copy.js';
import { reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toBoolean, toOptionalBoolean, toOrder } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import { inferShape } from '../support/infer-shape.js';

export interface DTypeOptions<D extends DType = DType> {
  /** The dtype of the result. */
  dtype?: D;
}

export interface OrderOptions {
  /** The layout in memory: `'C'` has the last axis innermost, and `'F'` the first. @default 'C' */
  order?: Order;
}

export interface ShapeOptions {
  /**
   * A shape for the values, which are read in C order. One size may be -1.
   * @default That of the values
   */
  shape?: Integers;
}

export interface CastOptions extends OrderOptions {
  /**
   * False gives a view of `x` if it already has that dtype, and `order` if that is given.
   * @default true
   */
  copy?: boolean;
}

export interface CopyOptions {
  /** True always copies; false throws where a copy is needed. @default Copies only where needed */
  copy?: boolean;
}

function hasMemory(values: unknown): boolean {
  return isNDArray(values) || types.isTypedArray(values);
}

function withShape(view: View, shape: unknown): View {
  return shape === undefined ? view : reshaped(view, inferShape(shape, view));
}

/**
 * A new array holding a copy of `values`. Numbers give float64 and bigints int64.
 * @defaultOf dtype That of the values: float64 for numbers, and int64 for bigints
 * @example nd.array([1, 2, 3, 4], { dtype: 'int32', shape: [2, 2] }) // => [[1, 2], [3, 4]]
 */
export const array = op(
  'array',
  <X extends ArrayLike, D extends DType = DTypeOf<X>>(
    values: X,
    options?: DTypeOptions<D> & ShapeOptions & OrderOptions,
  ): NDArray<NoInfer<D>> => {
    const given = readOptions(options, ['dtype', 'shape', 'order']);
    const dtype = toOptionalDType(given.dtype);
    const order = toOrder(given.order);
    const view = withShape(toView(values, dtype), given.shape);
    const needsCopy = hasMemory(values) || order === 'F';
    return wrap(needsCopy ? copyOf(view, dtype, order) : view);
  },
);

/**
 * Like `array`, but shares the memory of a typed array, a Buffer or an NDArray, unless the dtype
 * or shape needs a copy.
 * @defaultOf dtype That of the values: float64 for numbers, and int64 for bigints
 * @example
 * const pixels = new Uint8Array(4);
 * nd.asarray(pixels, { shape: [2, 2] }).set(1, 0, 255);
 * pixels[2] // => 255
 */
export const asarray = op(
  'asarray',
  <X extends ArrayLike, D extends DType = DTypeOf<X>>(
    values: X,
    options?: DTypeOptions<D> & ShapeOptions & CopyOptions,
  ): NDArray<NoInfer<D>> => {
    const given = readOptions(options, ['dtype', 'shape', 'copy']);
    const dtype = toOptionalDType(given.dtype);
    const copy = toOptionalBoolean(given.copy, 'copy');
    const source = toView(values, dtype);
    const view = castTo(withShape(source, given.shape), dtype ?? source.dtype);
    const isShared = hasMemory(values) && view.storage === source.storage;
    if (copy === false && !isShared) {
      fail('ERR_ND_LAYOUT', 'these values cannot be shared in that form; leave out copy: false');
    }
    return wrap(copy === true && isShared ? copyOf(view) : view);
  },
);

function toBytes(bytes: unknown): View {
  if (types.isAnyArrayBuffer(bytes)) return overBuffer(bytes, 0, [bytes.byteLength], dtypes.uint8);
  if (!ArrayBuffer.isView(bytes)) {
    fail('ERR_ND_ARGUMENT', `expected a buffer or a view of one, got ${show(bytes)}`);
  }
  // A DataView's offset and length throw once it is detached, so its buffer is checked first.
  BufferStorage.adopt(bytes.buffer, 0, 0);
  return overBuffer(bytes.buffer, bytes.byteOffset, [bytes.byteLength], dtypes.uint8);
}

/**
 * Reads raw little-endian bytes as `dtype` (float64 by default). Shares their memory, unless they
 * are not aligned to that dtype.
 * @defaultOf dtype 'float64'
 * @defaultOf shape One axis
 * @example nd.frombuffer(Buffer.from([1, 0, 0, 1]), { dtype: 'uint16' }) // => [1, 256]
 */
export const frombuffer = op(
  'frombuffer',
  <D extends DType = 'float64'>(
    bytes: ArrayBufferLike | ArrayBufferView,
    options?: DTypeOptions<D> & ShapeOptions,
  ): NDArray<NoInfer<D>> => {
    const { dtype: name = 'float64', shape } = readOptions(options, ['dtype', 'shape']);
    const dtype = toDType(name);
    const source = toBytes(bytes);
    const { byteLength, alignment = 0 } = source.storage;
    if (byteLength % dtype.itemSize !== 0) {
      fail('ERR_ND_SHAPE', `${byteLength} bytes are not a whole number of ${dtype.name} elements`);
    }
    const aligned = alignment >= dtype.TypedArray.BYTES_PER_ELEMENT ? source : copyOf(source);
    return wrap(withShape(REINTERPRET(aligned, { dtype }), shape));
  },
);

/**
 * A copy in another dtype. Integers wrap; floats saturate to integers, with NaN as 0; a complex
 * number gives a real dtype its real part.
 * @example nd.astype([1.9, -5, 300, NaN], 'uint8') // => [1, 0, 255, 0]
 */
export const astype = op(
  'astype',
  <D extends DType>(x: ArrayLike, dtype: D, options?: CastOptions): NDArray<D> => {
    const given = readOptions(options, ['order', 'copy']);
    const [source, target, order] = [toView(x), toDType(dtype), toOrder(given.order)];
    const isReady = source.dtype === target && (given.order === undefined || source.isDense(order));
    const mustCopy = toBoolean(given.copy, 'copy', true) || !isReady;
    return wrap(mustCopy ? copyOf(source, target, order) : source);
  },
);

/**
 * A copy with memory of its own, packed in C order unless `order` says otherwise.
 * @example nd.copy([[1, 2, 3], [4, 5, 6]], { order: 'F' }).strides // => [1, 2]
 */
export const copy = op(
  'copy',
  <X extends ArrayLike>(x: X, options?: OrderOptions): NDArray<DTypeOf<X>> => {
    const { order } = readOptions(options, ['order']);
    return wrap(copyOf(toView(x), undefined, toOrder(order)));
  },
);
