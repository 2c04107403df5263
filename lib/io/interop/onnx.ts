import { types } from 'node:util';
import type { DType, TypedArray } from '../../../types/dtype.js';
import { dtypeOfTypedArray, dtypes } from '../../core/dtype.js';
import { fail, show, showShape } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import { denseStrides, sizeOf } from '../../core/shape.js';
import { View } from '../../core/view.js';
import { fieldsOf, wrap } from '../../memory/scope.js';
import { toShape } from '../../ops/support/arguments.js';
import { toView } from '../../ops/support/convert.js';
import { op } from '../../runtime/op.js';

/**
 * A view of an ONNX Runtime tensor's memory. The other way is
 * `new ort.Tensor(x.dtype, x.data, x.shape)`, or for float16
 * `{ type: x.dtype, data: x.data, dims: x.shape, location: 'cpu' }`.
 * @example const tensor = { type: 'float32', dims: [1, 2], data: new Float32Array([3, 4]) };
 * nd.fromOnnx(tensor) // => [[3, 4]]
 */
export const fromOnnx = op(
  'fromOnnx',
  <T extends string>(tensor: {
    readonly type: T;
    readonly dims: readonly number[];
    readonly data: unknown;
  }): NDArray<string extends T ? DType : Extract<T, DType>> => {
    const { type, dims, data } = fieldsOf(tensor, ['type', 'dims', 'data']);
    if (typeof type !== 'string') fail('ERR_ND_ARGUMENT', `expected a tensor, got ${show(tensor)}`);
    if (!Object.hasOwn(dtypes, type)) fail('ERR_ND_DTYPE', `no dtype holds a ${show(type)} tensor`);
    const dtype = dtypes[type as DType];
    const held = types.isTypedArray(data) ? dtypeOfTypedArray(data as TypedArray) : undefined;
    if (held?.TypedArray !== dtype.TypedArray) {
      fail('ERR_ND_DTYPE', `a ${type} tensor needs a ${dtype.TypedArray.name}, got ${show(data)}`);
    }
    const shape = toShape(dims, 'dims');
    const { storage, size } = toView(data);
    if (sizeOf(shape) * dtype.itemSize !== storage.byteLength) {
      fail('ERR_ND_SHAPE', `dims ${showShape(shape)} do not match data of length ${size}`);
    }
    return wrap(new View(storage, dtype, shape, denseStrides(shape), 0, true));
  },
);
