// The layout of the `ndarray` package.

import { types } from 'node:util';
import type { DType, TypedArray, TypedArrayOf } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { isHalf } from '../../core/dtype.js';
import { fail, show } from '../../core/errors.js';
import type { NDArray } from '../../core/ndarray.js';
import { denseStrides } from '../../core/shape.js';
import { fieldsOf, wrap } from '../../memory/scope.js';
import { toInteger, toIntegers, toShape } from '../../ops/support/arguments.js';
import { toView } from '../../ops/support/convert.js';
import { exposeElements } from '../../ops/support/read.js';
import { op } from '../../runtime/op.js';
import { requireEager } from '../../runtime/reading.js';
import { layOut, reachOf } from './geometry.js';

/** Element `[i, j]` is `data[offset + i * stride[0] + j * stride[1]]`. */
export interface Strided<Data> {
  data: Data;
  shape: number[];
  stride: number[];
  offset: number;
}

/**
 * A view of a typed array under any layout, such as an array of the `ndarray` package. It is
 * read-only if its elements overlap. A plain list as `data` is copied.
 * @example const data = new Int32Array([1, 2, 3]);
 * nd.fromStrided({ data, shape: [2, 2], stride: [1, 1] }) // => [[1, 2], [2, 3]]
 */
export const fromStrided = op(
  'fromStrided',
  <Data extends TypedArray | readonly number[]>(source: {
    readonly data: Data;
    readonly shape: readonly number[];
    readonly stride?: readonly number[];
    readonly offset?: number;
  }): NDArray<DTypeOf<Data>> => {
    const {
      data,
      shape: sizes,
      stride,
      offset,
    } = fieldsOf(source, ['data', 'shape', 'stride', 'offset']);
    if (!types.isTypedArray(data) && !Array.isArray(data)) {
      fail('ERR_ND_ARGUMENT', `data must be a typed array or a list, got ${show(data)}`);
    }
    // Without this, another library's spelling would be read as a packed array.
    if (stride === undefined && 'strides' in source)
      fail('ERR_ND_ARGUMENT', 'name the strides stride, in elements');
    const shape = toShape(sizes);
    const strides = stride === undefined ? denseStrides(shape) : toIntegers(stride, 'stride');
    const start = offset === undefined ? -reachOf(shape, strides)[0] : toInteger(offset, 'offset');
    const flat = toView(data);
    if (flat.rank !== 1) fail('ERR_ND_SHAPE', 'data must be flat');
    return wrap(layOut(flat, shape, strides, start));
  },
);

/**
 * The memory and layout of `x`, for the `ndarray` package. `data` is shared with `x`.
 * @example nd.toStrided(nd.zeros([2, 3]).T).stride // => [1, 3]
 */
export const toStrided = op(
  'toStrided',
  <D extends DType>(x: NDArray<D>): Strided<TypedArrayOf<D>> => {
    requireEager('it exposes memory', 'call it on the result');
    const view = toView(x);
    const { dtype, shape, strides } = view;
    if (dtype.kind === 'complex' || isHalf(dtype)) {
      fail('ERR_ND_DTYPE', `no typed array holds ${dtype.name} as numbers; convert it with astype`);
    }
    const [low, high] = view.size === 0 ? [0, -1] : reachOf(shape, strides);
    const data = exposeElements(view.restride([high - low + 1], [1], low));
    return {
      data: data as TypedArrayOf<D>,
      shape: [...shape],
      stride: [...strides],
      offset: 0 - low,
    };
  },
);
