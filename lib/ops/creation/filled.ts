// Arrays filled with one value.

import type { DType } from '../../../types/dtype.js';
import type { DTypeOf } from '../../../types/promotion.js';
import { type DTypeInfo, dtypes, toOptionalDType } from '../../core/dtype.js';
import type { ArrayLike, Integers, NDArray } from '../../core/ndarray.js';
import type { Order, Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { wrap } from '../../memory/scope.js';
import { zerosView } from '../../primitives/creation/zeros.js';
import { scalarView } from '../../primitives/support/constants.js';
import { FILL } from '../../primitives/support/copy.js';
import { broadcasted } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { readOptions, toOrder, toShape } from '../support/arguments.js';
import { toView } from '../support/convert.js';
import type { DTypeOptions, OrderOptions } from './from-values.js';

export type CreationOptions<D extends DType = DType> = DTypeOptions<D> & OrderOptions;

export type LikeOptions<D extends DType = DType> = CreationOptions<D> & {
  /** The shape of the result. @default That of `x` */
  shape?: Integers;
};

export type Creator = <D extends DType = 'float64'>(
  shape: Integers,
  options?: CreationOptions<D>,
) => NDArray<NoInfer<D>>;

export type LikeCreator = <X extends ArrayLike, D extends DType = DTypeOf<X>>(
  x: X,
  options?: LikeOptions<D>,
) => NDArray<NoInfer<D>>;

type Filler = (shape: Shape, dtype: DTypeInfo, order?: Order) => View;

function filledWith(value: View, shape: Shape, dtype: DTypeInfo, order?: Order): View {
  // Broadcasting is what reports a misfit, which a scalar cannot be.
  return FILL([value.rank === 0 ? value : broadcasted(value, shape)], { shape, dtype, order });
}

const onesView: Filler = (shape, dtype, order) =>
  FILL([scalarView(1, dtype)], { shape, dtype, order });

function creator(name: string, fill: Filler): Creator {
  return op<Creator>(name, (shape, options) => {
    const { dtype, order } = readOptions(options, ['dtype', 'order']);
    return wrap(fill(toShape(shape), toOptionalDType(dtype) ?? dtypes.float64, toOrder(order)));
  });
}

function fillLike(x: unknown, options: LikeOptions | undefined, fill: Filler): View {
  const { dtype, order, shape } = readOptions(options, ['dtype', 'order', 'shape']);
  const model = toView(x);
  const chosenShape = shape === undefined ? model.shape : toShape(shape);
  return fill(chosenShape, toOptionalDType(dtype) ?? model.dtype, toOrder(order));
}

function likeCreator(name: string, fill: Filler): LikeCreator {
  return op<LikeCreator>(name, (x, options) => wrap(fillLike(x, options, fill)));
}

/**
 * An array of zeros, float64 by default.
 * @defaultOf dtype 'float64'
 * @example nd.zeros([2, 2], { dtype: 'int32' }) // => [[0, 0], [0, 0]]
 */
export const zeros = creator('zeros', zerosView);

/**
 * An array of ones, float64 by default.
 * @defaultOf dtype 'float64'
 * @example nd.ones(3) // => [1, 1, 1]
 */
export const ones = creator('ones', onesView);

/**
 * An array to be written later. It holds zeros, since stale memory is never shown.
 * @defaultOf dtype 'float64'
 * @example nd.empty([2, 3]).shape // => [2, 3]
 */
export const empty = creator('empty', zerosView);

/**
 * An array filled with `value`, which may be an array to broadcast.
 * @defaultOf dtype That of `value`: float64 for a number
 * @example nd.full([2, 2], 7) // => [[7, 7], [7, 7]]
 */
export const full = op(
  'full',
  <V extends ArrayLike, D extends DType = DTypeOf<V>>(
    shape: Integers,
    value: V,
    options?: CreationOptions<D>,
  ): NDArray<NoInfer<D>> => {
    const given = readOptions(options, ['dtype', 'order']);
    const dtype = toOptionalDType(given.dtype);
    const source = toView(value, dtype);
    return wrap(filledWith(source, toShape(shape), dtype ?? source.dtype, toOrder(given.order)));
  },
);

/**
 * Zeros with the shape and dtype of `x`.
 * @defaultOf dtype That of `x`
 * @example nd.zerosLike([[1, 2]]) // => [[0, 0]]
 */
export const zerosLike = likeCreator('zerosLike', zerosView);

/**
 * Ones with the shape and dtype of `x`.
 * @defaultOf dtype That of `x`
 * @example nd.onesLike([false, false]) // => [true, true]
 */
export const onesLike = likeCreator('onesLike', onesView);

/**
 * `empty` with the shape and dtype of `x`.
 * @defaultOf dtype That of `x`
 * @example nd.emptyLike(new Int16Array(3)).dtype // => 'int16'
 */
export const emptyLike = likeCreator('emptyLike', zerosView);

/**
 * `value` with the shape and dtype of `x`.
 * @defaultOf dtype That of `x`
 * @example nd.fullLike(new Int32Array(2), 2.5) // => [2, 2]
 */
export const fullLike = op(
  'fullLike',
  <X extends ArrayLike, D extends DType = DTypeOf<X>>(
    x: X,
    value: ArrayLike,
    options?: LikeOptions<D>,
  ): NDArray<NoInfer<D>> => {
    const fill: Filler = (shape, dtype, order) =>
      filledWith(toView(value, dtype), shape, dtype, order);
    return wrap(fillLike(x, options, fill));
  },
);
